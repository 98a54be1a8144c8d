import { useQuery } from "@tanstack/react-query";
import { api, queryClient } from "../api/client";
import { useSubscription } from "../api/live";
import { graphql } from "../gql";

const LastEvent = graphql(`
  query LastEvent($instance: ID!) {
    instance(id: $instance) {
      _history(last: 1) {
        pageInfo {
          endCursor
        }
      }
    }
  }
`);

const InstanceEvents = graphql(`
  subscription InstanceEvents($instance: ID!, $after: String) {
    events(instance: $instance, after: $after) {
      cursor
    }
  }
`);

/** The instances that are being read again, and whether each has changed once more meanwhile. */
const reading = new Map<string, boolean>();

/** Reads again every query whose variable `id` is the instance's. A burst of changes costs two reads. */
export async function refreshInstance(id: string): Promise<void> {
  const busy = reading.has(id);
  reading.set(id, true);
  if (busy) return;
  const filter = { predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => (queryKey[2] as { id?: string } | undefined)?.id === id };
  while (reading.get(id)) {
    reading.set(id, false);
    await queryClient.cancelQueries(filter); // one that is under way may have read before the change
    await queryClient.invalidateQueries(filter);
  }
  reading.delete(id);
}

/** Keeps an instance's queries up to date. They must wait until this gives true, so that no change falls before the subscription. */
export function useLiveInstance(id: string): boolean {
  const last = useQuery({
    ...api.query(LastEvent, { instance: id }),
    staleTime: ({ state }) => (state.data?.instance ? "static" : 0),
    gcTime: 0,
  });
  const after = last.data?.instance?._history.pageInfo.endCursor;
  const refresh = () => void refreshInstance(id);
  useSubscription(InstanceEvents, after ? { instance: id, after } : null, { onData: refresh, onGap: refresh });
  return !last.isPending;
}

import { Button, Group, NativeSelect } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { IconCircleCheck } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { sentence } from "../api/errors";
import { useSubscription } from "../api/live";
import { useProcesses } from "../api/processes";
import { graphql } from "../gql";
import type { FailedInstancesQuery } from "../gql/graphql";
import { Retry } from "../instances/commands";
import { CancelDialog } from "../instances/dialogs";
import { useLabels } from "../instances/labels";
import { Pager, useWindow } from "../instances/paging";
import { RepairPanel } from "../instances/RepairPanel";
import { count, labelOf } from "../locale/words";
import { Moment } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { RetryAll } from "./actions";
import { Item } from "./lists";

const FailedInstances = graphql(`
  query FailedInstances($processes: [String!], $first: Int, $after: String, $last: Int, $before: String) {
    instances(where: { _state: { eq: ERROR }, _process: { in: $processes } }, first: $first, after: $after, last: $last, before: $before) {
      totalCount
      pageInfo {
        ...Paging
      }
      nodes {
        ...Repair
        _folio
        _startedAt
        _originator {
          name
        }
      }
    }
  }
`);

const Failures = graphql(`
  subscription Failures($after: String) {
    events(after: $after, kinds: [INSTANCE_FAILED, INSTANCE_REPAIRED, INSTANCE_CANCELLED]) {
      cursor
    }
  }
`);

const size = 50;

async function retry(id: string) {
  const { instanceRetry } = await api.request(Retry, { id });
  if (instanceRetry._state === "ERROR") throw new Error("The others failed again. Mend their causes first");
}

export function Failed() {
  const managed = useProcesses().data?.filter((process) => process.canManage) ?? [];
  const chosen = useUrlParams().get("process") ?? "";
  const [window, setWindow] = useWindow(chosen, { first: size });
  const processes = chosen ? [chosen] : managed.map(({ name }) => name);
  const query = useQuery({ ...api.query(FailedInstances, { processes, ...window }), placeholderData: keepPreviousData });
  const refresh = useThrottledCallback(() => void api.refresh(FailedInstances), 2000);
  useSubscription(Failures, {}, { onData: refresh, onGap: refresh });
  const filter = (
    <NativeSelect
      aria-label="Process"
      data={[{ value: "", label: "All processes" }, ...managed.map((process) => ({ value: process.name, label: labelOf(process) }))]}
      value={chosen}
      onChange={(event) => setParams({ process: event.target.value })}
    />
  );
  return (
    <Section title="Failed requests" actions={managed.length > 1 && filter}>
      <Loaded query={query}>
        {({ instances: { nodes, totalCount, pageInfo } }) =>
          totalCount === 0 ? (
            <Empty icon={IconCircleCheck} title="Nothing is stuck">
              A request that stops on an error appears here, with the ways to repair it.
            </Empty>
          ) : (
            <>
              <RetryAll ids={nodes.map(({ id }) => id)} retry={retry} />
              {nodes.map((instance) => (
                <FailedItem key={instance.id} instance={instance} opened={totalCount === 1} />
              ))}
              <Pager
                label="Pages"
                summary={`${count(totalCount, "request has", "requests have")} failed`}
                size={size}
                page={nodes.length > 0 ? pageInfo : { hasPreviousPage: true, hasNextPage: false }}
                onChange={setWindow}
              />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function FailedItem({ instance, opened }: { instance: FailedInstancesQuery["instances"]["nodes"][number]; opened: boolean }) {
  const [cancelling, setCancelling] = useState(false);
  const note = (
    <>
      {useLabels(instance._process).process} · {instance._originator.name} · started <Moment at={instance._startedAt} />
      {"\n"}
      {sentence(instance._errors[0]?.message.slice(0, 200) ?? "")}
    </>
  );
  return (
    <Item title={instance._folio} note={note} opened={opened}>
      <RepairPanel instance={instance} />
      <Group gap="xs" mt="sm">
        <Button component={Link} href={`/instances/${instance.id}`} size="xs" variant="default">
          Open the request
        </Button>
        <Button size="xs" variant="default" onClick={() => setCancelling(true)}>
          Cancel the request
        </Button>
      </Group>
      {cancelling && <CancelDialog id={instance.id} onClose={() => setCancelling(false)} />}
    </Item>
  );
}

import { createClient } from "graphql-ws";
import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import { type Document, queryClient } from "./client";
import { ApiError, type WireError } from "./errors";

const pingEvery = 10_000;
const pongWithin = 5_000;
const resubscribeAfter = 2_000;

let dropped = false;
let subscriptions = 0;
let pongTimer: number | undefined;
const watchers = new Set<() => void>();

function setDropped(now: boolean) {
  if (dropped === now) return;
  dropped = now;
  for (const tell of watchers) tell();
  if (!dropped) void queryClient.invalidateQueries();
}

function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

const client = createClient({
  url: () => `${location.origin.replace(/^http/, "ws")}/graphql`,
  lazyCloseTimeout: 5_000,
  keepAlive: pingEvery,
  retryAttempts: 0, // each subscription comes back by itself, from its own cursor
  on: {
    connected: () => {
      setDropped(false);
    },
    ping: (received) => {
      if (!received) pongTimer = window.setTimeout(hangUp, pongWithin);
    },
    pong: () => {
      clearTimeout(pongTimer);
    },
    closed: () => {
      clearTimeout(pongTimer);
    },
  },
});

function hangUp() {
  client.terminate();
}

addEventListener("offline", hangUp);

/** Whether live changes are being missed. Every query is read again once they come through. */
export const useDropped = () => useSyncExternalStore(watch, () => dropped);

interface Listener<Result> {
  onData: (data: Result) => void;
  /** The log no longer reaches back to the cursor. What is shown must be read again. */
  onGap?: () => void;
}

function subscribe<Result>(query: string, variables: object, { onData, onGap }: Listener<Result>) {
  let resume: { after?: string } = {};
  let timer: number | undefined;
  let stop: () => void;
  let ended = false;
  const start = () => {
    stop = client.subscribe<Result>(
      { query, variables: { ...variables, ...resume } },
      {
        next: ({ data, errors }) => {
          if (errors && !data) heed(errors);
          if (!data) return;
          const [item] = Object.values<{ cursor?: string } | null>(data);
          if (item?.cursor && query.includes("$after")) resume = { after: item.cursor };
          onData(data);
        },
        error: (cause) => {
          if (ended) return;
          if (Array.isArray(cause)) heed(cause as WireError[]);
          else setDropped(true);
          if (cause instanceof CloseEvent && (cause.code === 4401 || cause.code === 4403)) checkSession();
          again();
        },
        complete: again,
      },
    );
  };
  const heed = (errors: readonly WireError[]) => {
    const codes = errors.map((error) => ApiError.from(error).code);
    if (codes.includes("UNAUTHENTICATED")) checkSession();
    if (!codes.includes("CURSOR_EXPIRED")) return;
    resume = { after: undefined };
    onGap?.();
  };
  const again = () => {
    clearTimeout(timer);
    if (!ended) timer = window.setTimeout(start, resubscribeAfter * (0.5 + Math.random()));
  };
  start();
  subscriptions++;
  return () => {
    if (--subscriptions === 0) setDropped(false); // nothing is left to notice a return
    ended = true;
    clearTimeout(timer);
    stop();
  };
}

const checkSession = () => void queryClient.invalidateQueries({ queryKey: ["session"] });

/**
 * Subscribes while the component is shown and the variables are not null. A document
 * that declares `$after` and selects `cursor` misses nothing when the connection drops.
 */
export function useSubscription<Result, Vars extends object>(
  document: Document<Result, Vars>,
  variables: NoInfer<Vars> | null,
  listener: Listener<Result>,
) {
  const onData = useEffectEvent(listener.onData);
  const onGap = useEffectEvent(() => listener.onGap?.());
  const query = document.toString();
  const given = variables && JSON.stringify(variables);
  useEffect(() => {
    if (given === null) return;
    return subscribe<Result>(query, JSON.parse(given) as object, { onData, onGap });
  }, [query, given]);
}

import { useSyncExternalStore } from "react";
import { formatDateTime, formatRelative } from "../locale/dates";

let now = Date.now();
const clock = new EventTarget();

setInterval(() => {
  now = Date.now();
  clock.dispatchEvent(new Event("tick"));
}, 15_000);

function watch(watcher: () => void) {
  clock.addEventListener("tick", watcher);
  return () => {
    clock.removeEventListener("tick", watcher);
  };
}

/** The time, which moves on a few times a minute. */
export const useNow = () => useSyncExternalStore(watch, () => now);

/** "3 hours ago", with the date and time on hovering. */
export function Moment({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatDateTime(at)}>
      {formatRelative(at, useNow())}
    </time>
  );
}

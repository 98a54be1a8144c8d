import type { ReactNode } from "react";
import { usePrincipalName } from "../api/principals";
import type { EventKind } from "../gql/graphql";
import { formatDateTime } from "../locale/dates";
import { humanize } from "../locale/words";
import type { Labels } from "./labels";

/** The keys that the data of an instance's events can have. */
export interface EventData {
  activity?: string;
  clientEvent?: string;
  action?: string;
  outcome?: string;
  how?: string;
  to?: string;
  for?: string;
  at?: string;
  comment?: string;
  message?: string;
  toVersion?: string;
  changes?: Record<string, { before?: unknown; after?: unknown }>;
}

function Name({ id }: { id: string | undefined }) {
  return usePrincipalName(id);
}

/** One sentence on what happened. Who did it is shown beside it. */
export function eventText(kind: EventKind, data: EventData, labels: Labels): ReactNode {
  const step = data.clientEvent ? labels.task(data.activity ?? "", data.clientEvent) : labels.activity(data.activity ?? "");
  const to = data.to?.includes(", ") ? data.to : <Name id={data.to} />;
  const onward = data.to ? `, and it went to ${labels.activity(data.to)}` : "";
  switch (kind) {
    case "INSTANCE_STARTED":
      return "Started";
    case "INSTANCE_COMPLETED":
      return "Completed";
    case "INSTANCE_CANCELLED":
      return data.how === "recalled" ? "Recalled" : "Cancelled";
    case "INSTANCE_FAILED":
      return step ? `Failed at ${step}` : "Failed";
    case "INSTANCE_SUSPENDED":
      return "Suspended";
    case "INSTANCE_RESUMED":
      return "Resumed";
    case "INSTANCE_REPAIRED":
      return data.how === "moved" ? `Moved to ${step}` : "Tried again";
    case "INSTANCE_MIGRATED":
      return `Moved to version ${data.toVersion}`;
    case "ACTIVITY_STARTED":
      return `${step} began`;
    case "ACTIVITY_COMPLETED":
      return `${step} ended${data.outcome ? `: ${humanize(data.outcome)}` : ""}`;
    case "DATA_CHANGED":
      return step ? `Data changed at ${step}` : "Data changed";
    case "ERROR_HANDLED":
      return `An error${step && ` at ${step}`} was handled${onward}`;
    case "ESCALATED":
      return `A deadline${step && ` of ${step}`} passed${onward}`;
    case "TASK_CREATED":
      return `${step}: task made`;
    case "TASK_OPENED":
      return `${step}: task taken`;
    case "TASK_RELEASED":
      return `${step}: task ${data.how === "expired" ? "released as its lease ran out" : "given back"}`;
    case "TASK_WITHDRAWN":
      return `${step}: task withdrawn`;
    case "TASK_REASSIGNED":
      return (
        <>
          {step}: task {data.how === "delegated" ? "shared with" : "passed to"} {to}
        </>
      );
    case "TASK_UPDATED":
      return (
        <>
          {step}: {updateText(data)} {data.to && to}
        </>
      );
    case "TASK_COMPLETED":
      return (
        <>
          {step}: {data.to ? `sent back to ${labels.activity(data.to)}` : labels.action(data.clientEvent ?? "", data.action ?? "")}
          {data.for && ", for "}
          {data.for && <Name id={data.for} />}
        </>
      );
    default:
      return humanize(kind);
  }
}

function updateText({ how = "", at }: EventData): string {
  if (how === "due") return at ? `due on ${formatDateTime(at)}` : "deadline removed";
  return { saved: "draft saved", slept: "task snoozed", woken: "task woke", "approver added": "added the approver" }[how] ?? how;
}

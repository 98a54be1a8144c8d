import type { EventKind } from "../gql/graphql";

/** The events that the form offers. The API has more. */
export const kindWords: Partial<Record<EventKind, string>> = {
  INSTANCE_STARTED: "A request starts",
  TASK_COMPLETED: "Someone acts",
  DATA_CHANGED: "Data changes",
  ESCALATED: "A deadline passes",
  INSTANCE_FAILED: "A request fails",
  INSTANCE_CANCELLED: "A request is cancelled",
  INSTANCE_COMPLETED: "A request is completed",
};

/** By the duration of the digest. */
export const digestWords: Record<string, string> = { "": "At once", "1h": "Hourly digest", "1d": "Daily digest", "7d": "Weekly digest" };

export const startedBy = (user: string) => ({ _originator: { eq: user } });

import type { Process } from "../api/processes";
import { rootOf } from "../api/processes";

/** What all parts of the reports page are about. */
export interface Scope {
  process: Process;
  /** The first day of the period, and its first moment, or nothing for all time. */
  since?: { day: string; moment: string };
  today: string;
}

export const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A filter for the instances whose date lies in the period. */
export const within = ({ since }: Scope, date = "_startedAt") => ({ [date]: since ? { gte: since.moment } : { isNull: false } });

/** A document for the process's report, whose rows it calls `rows`. */
export const reportDocument = ({ name }: Process, selection: string) =>
  `query Report($where: ${name}Filter, $groupBy: [${name}GroupBy!], $timezone: String) {
    rows: ${rootOf(name)}Report(where: $where, groupBy: $groupBy, timezone: $timezone) { ${selection} }
  }`;

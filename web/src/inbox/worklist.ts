import { type Process, rootOf } from "../api/processes";
import { graphql } from "../gql";
import type { TaskStatus } from "../gql/graphql";
import { type Column, dataColumns } from "../list/columns";
import type { ListQuery } from "../list/usePages";
import { selectionOf } from "../values/text";

/** What it takes to act on a task. */
export interface Actionable {
  id: string;
  _folio: string;
  _process: string;
  _clientEvent: string;
  _actions: string[];
  _instance: { _revision: number };
}

export interface TaskRow extends Actionable {
  _status: TaskStatus;
  _createdAt: string;
  _dueAt: string | null;
  _instance: { _revision: number; _originator: { name: string } };
}

export const actionable = "_folio _process _clientEvent _actions _instance { _revision }";
export const always = `${actionable} _status _createdAt _dueAt _instance { _originator { id name } }`;

export const WorklistChanges = graphql(`
  subscription WorklistChanges($after: String) {
    worklistChanges(after: $after) {
      cursor
      change
      taskId
    }
  }
`);

/** The typed worklist of a process if it has one, and else the generic one. */
export function worklistOf(process: Process | undefined, where: object[], orderBy: object[] = []): ListQuery {
  if (process?.objects.clientEvents) return { root: `${rootOf(process.name)}Worklist`, node: `${process.name}Task`, where, orderBy };
  return { root: "worklist", node: "Task", where: process ? [{ _process: { eq: process.name } }, ...where] : where, orderBy };
}

const maxSummarized = 50;

/** For a list of all processes: the main datafields of each, under aliases that keep their types apart. */
export function summariesOf(processes: Process[]): { selection: string; columns: Map<string, Column[]> } {
  const columns = new Map<string, Column[]>();
  // With no client event nothing implements a process's task type, and a fragment on it is invalid.
  const hasTasks = (process: Process) => process.activities.some(({ clientEvents }) => clientEvents.length > 0);
  const typed = processes.filter((process) => process.objects.clientEvents && hasTasks(process)).slice(0, maxSummarized);
  const fragments = typed.map((process, i) => {
    const main = dataColumns(process).filter(({ usual, key }) => usual && !key.includes("."));
    const aliased = main.map((column) => ({ ...column, key: `p${String(i)}_${column.key}` }));
    columns.set(process.name, aliased);
    return `... on ${process.name}Task { id ${aliased.map(({ key, field }) => `${key}: ${selectionOf(field)}`).join(" ")} }`;
  });
  return { selection: fragments.join(" "), columns };
}

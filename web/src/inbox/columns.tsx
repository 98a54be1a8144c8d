import { Text } from "@mantine/core";
import { clientEventOf, type Process } from "../api/processes";
import { builtIn, type Column, dataColumns } from "../list/columns";
import { labelOf } from "../locale/words";
import { Due } from "../tasks/Due";
import { Moment } from "../ui/Moment";
import type { TaskRow } from "./worklist";

/** What people call a task's process and its step. */
export function namesOf(task: TaskRow, processes: Process[]) {
  const process = processes.find(({ name }) => name === task._process);
  return {
    process: labelOf(process ?? { name: task._process }),
    step: labelOf(clientEventOf(process, task._clientEvent) ?? { name: task._clientEvent }),
  };
}

/** The columns of one process's tasks or, with none, of all. */
export function taskColumns(processes: Process[], process: Process | undefined): Column<TaskRow>[] {
  const step = (task: TaskRow) => {
    const names = namesOf(task, processes);
    if (process) return names.step;
    return (
      <>
        {names.step}
        <Text c="dimmed" fz="0.8rem" truncate>
          {names.process}
        </Text>
      </>
    );
  };
  const steps = process?.activities.flatMap(({ clientEvents }) => clientEvents).length ?? Infinity;
  return [
    builtIn("_folio", "Task", "String", { width: process ? [8, 2] : [9.5, 2.2] }),
    ...(process?.objects.clientEvents ? dataColumns(process) : []),
    builtIn("_clientEvent", "Step", "String", { cell: step, usual: steps > 1, width: [7.5, 0.8] }),
    builtIn("_instance._originator", "From", "User", { width: [8.5, 0.8], usual: !process }),
    builtIn("_priority", "Priority", "Int", { usual: false, width: [5, 0] }),
    builtIn("_createdAt", "Received", "DateTime", { cell: (task) => <Moment at={task._createdAt} />, width: [7.5, 0] }),
    builtIn("_dueAt", "Due", "DateTime", { cell: (task) => <Due at={task._dueAt} />, width: [8.75, 0] }),
  ];
}

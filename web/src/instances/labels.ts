import { clientEventOf, type Process, useProcesses } from "../api/processes";
import { labelOf } from "../locale/words";

/** What people call the parts of a process. A part that its newest version lacks goes by its name. */
export function labelsOf(processes: Process[] | undefined, name: string) {
  const process = processes?.find((one) => one.name === name);
  const among = (list: { name: string; label?: string | null }[] | undefined, name: string) =>
    labelOf(list?.find((one) => one.name === name) ?? { name });
  return {
    process: labelOf(process ?? { name }),
    activity: (activity: string) => among(process?.activities, activity),
    /** The activity, with the client event if it has several. */
    task(activity: string, clientEvent: string) {
      const events = process?.activities.find((one) => one.name === activity)?.clientEvents ?? [];
      return among(process?.activities, activity) + (events.length > 1 ? ` · ${among(events, clientEvent)}` : "");
    },
    action: (clientEvent: string, action: string) => among(clientEventOf(process, clientEvent)?.actions, action),
  };
}

export type Labels = ReturnType<typeof labelsOf>;

export const useLabels = (process: string) => labelsOf(useProcesses().data, process);

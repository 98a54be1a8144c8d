import { ActionIcon, Button, Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { MouseEvent } from "react";
import { navigate } from "wouter/use-browser-location";
import { api } from "../api/client";
import { codeOf } from "../api/errors";
import { clientEventOf, type Process } from "../api/processes";
import { labelOf } from "../locale/words";
import { Act, Wake } from "../tasks/actions";
import { notifyDone, notifyFailure } from "../ui/notify";
import type { Actionable, TaskRow } from "./worklist";

/** A task's own actions, with what the newest version says of each. */
export function actionsOf(task: Actionable, processes: Process[]) {
  const process = processes.find(({ name }) => name === task._process);
  const known = clientEventOf(process, task._clientEvent)?.actions;
  return task._actions.map((name) => {
    const action = known?.find((one) => one.name === name);
    return { name, label: labelOf(action ?? { name }), needsForm: !!action?.require.length };
  });
}

type Action = ReturnType<typeof actionsOf>[number];

const wake: Action = { name: "", label: "Wake", needsForm: false };

interface Props {
  task: TaskRow;
  processes: Process[];
  /** Called with whether the task has left the list. */
  onSettled: (gone: boolean) => void;
}

export function RowActions({ task, processes, onSettled }: Props) {
  const openForm = ({ name }: Action) => {
    navigate(`/tasks/${task.id}?action=${name}`);
  };
  const { mutate, isPending, variables } = useMutation({
    mutationFn: async (action: Action) => {
      if (action === wake) await api.request(Wake, { id: task.id });
      else await api.request(Act, { id: task.id, action: action.name, revision: task._instance._revision });
    },
    onSuccess: (_, action) => {
      notifyDone(`${action.label}: done for ${task._folio}.`);
      onSettled(true);
    },
    onError: (error, action) => {
      if (codeOf(error) === "BAD_USER_INPUT") openForm(action);
      else notifyFailure(error, `${action.label} was not done for ${task._folio}`);
      onSettled(false);
    },
  });
  const run = (action: Action) => (event: MouseEvent) => {
    // The second half of a double click could land on the row that has moved up.
    if (isPending || event.detail > 1) return;
    if (action.needsForm) openForm(action);
    else mutate(action);
  };

  const actions = task._status === "SLEEPING" ? [wake] : actionsOf(task, processes);
  const fit = actions.length === 2 && actions.map(({ label }) => label).join("").length <= 15 ? 2 : 1;
  const title = ({ label, needsForm }: Action) => (needsForm ? `${label}…` : label);
  return (
    <>
      {actions.slice(0, fit).map((action, i) => (
        <Button
          key={action.name}
          size="xs"
          px={10}
          variant={i === 0 ? "light" : "default"}
          aria-description={task._folio}
          loading={(isPending && variables.name === action.name) || undefined}
          onClick={run(action)}
        >
          {title(action)}
        </Button>
      ))}
      {actions.length > fit && (
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon variant="default" size={30} aria-label={`More actions for ${task._folio}`}>
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {actions.slice(fit).map((action) => (
              <Menu.Item key={action.name} onClick={run(action)}>
                {title(action)}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </>
  );
}

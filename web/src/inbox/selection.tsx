import { Button, CloseButton, Group, Paper, Text } from "@mantine/core";
import { useState } from "react";
import type { Process } from "../api/processes";
import { formatNumber } from "../locale/numbers";
import { actionsOf } from "./RowActions";
import type { Actionable } from "./worklist";

const none = new Map<string, Actionable>();

/** The tasks that are ticked, as they were at that moment. Another list begins with none. */
export function useSelection(list: string) {
  const [held, setHeld] = useState({ list, chosen: none });
  if (held.list !== list) setHeld({ list, chosen: none });
  const { chosen } = held;
  const change = (edit: (next: Map<string, Actionable>) => void) => {
    setHeld((before) => {
      const next = new Map(before.chosen);
      edit(next);
      return { list, chosen: next };
    });
  };
  return {
    size: chosen.size,
    tasks: [...chosen.values()],
    has: (task: Actionable) => chosen.has(task.id),
    set: (tasks: Actionable[], selected: boolean) => {
      change((next) => {
        for (const task of tasks) {
          if (selected) next.set(task.id, task);
          else next.delete(task.id);
        }
      });
    },
    forget: (ids: string[]) => {
      if (ids.some((id) => chosen.has(id))) change((next) => ids.forEach((id) => next.delete(id)));
    },
    clear: () => {
      setHeld({ list, chosen: none });
    },
  };
}

/** The actions that some of the tasks have, those of the most tasks first. */
export function sharedActions(tasks: Actionable[], processes: Process[]) {
  const found = new Map<string, { name: string; label: string; tasks: Actionable[] }>();
  for (const task of tasks) {
    for (const name of task._actions) {
      const label = found.has(name) ? "" : actionsOf(task, processes).find((action) => action.name === name)?.label;
      const shared = found.get(name) ?? { name, label: label ?? name, tasks: [] };
      shared.tasks.push(task);
      found.set(name, shared);
    }
  }
  return [...found.values()].sort((a, b) => b.tasks.length - a.tasks.length);
}

interface Props {
  selection: ReturnType<typeof useSelection>;
  total: number | undefined;
  processes: Process[];
  /** With no tasks, it is for the whole list. */
  onAct: (wish: { tasks?: Actionable[]; action?: string }) => void;
}

export function SelectionBar({ selection: { size, tasks, clear }, total = 0, processes, onAct }: Props) {
  if (size === 0) return null;
  return (
    <Paper role="region" aria-label="Selection" withBorder shadow="sm" px="md" py="xs">
      <Group gap="xs">
        <CloseButton aria-label="Clear the selection" ml={-6} onClick={clear} />
        <Text size="sm" fw={600} mr="xs">
          {formatNumber(size)} selected
        </Text>
        {sharedActions(tasks, processes).map(({ name, label, tasks: those }, i) => (
          <Button
            key={name}
            size="xs"
            variant={i === 0 ? "filled" : "default"}
            onClick={() => {
              onAct({ tasks, action: name });
            }}
          >
            {label} {formatNumber(those.length)}
          </Button>
        ))}
        {total > size && (
          <Button
            size="xs"
            variant="subtle"
            ml="auto"
            onClick={() => {
              onAct({});
            }}
          >
            Act on all {formatNumber(total)}…
          </Button>
        )}
      </Group>
    </Paper>
  );
}

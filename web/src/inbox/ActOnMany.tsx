import { Anchor, Button, Group, Modal, Progress, Radio, Stack, Text, Textarea } from "@mantine/core";
import { IconCircleCheck, IconCircleX } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useMemo, useRef, useState } from "react";
import { api } from "../api/client";
import { isPassing, messageOf, sentence } from "../api/errors";
import type { Process } from "../api/processes";
import { graphql } from "../gql";
import { type ListQuery, readPage } from "../list/usePages";
import { formatNumber } from "../locale/numbers";
import { count } from "../locale/words";
import { Loaded } from "../ui/states";
import { sharedActions } from "./selection";
import { type Actionable, actionable } from "./worklist";

const ActOnTasks = graphql(`
  mutation ActOnTasks($ids: [ID!]!, $revisions: [Int!], $action: String!, $comment: String) {
    tasksAct(ids: $ids, revisions: $revisions, action: $action, comment: $comment) {
      error {
        message
      }
    }
  }
`);

const batchSize = 200;

interface Result {
  task: Actionable;
  problem?: string;
}

interface Props {
  /** With none, it is every task of the list. */
  tasks?: Actionable[];
  action?: string;
  list: ListQuery;
  processes: Process[];
  onClose: (acted: boolean) => void;
}

async function readAll(list: ListQuery, signal: AbortSignal) {
  const tasks: Actionable[] = [];
  for (let after: string | null = null, more = true; more;) {
    const page: Awaited<ReturnType<typeof readPage<Actionable>>> = await readPage(list, actionable, after, 1000, signal);
    tasks.push(...page.nodes);
    [after, more] = [page.pageInfo.endCursor, page.pageInfo.hasNextPage];
  }
  return tasks;
}

/** Acts on tasks in batches, until it is stopped or a request fails as a whole. */
function useRun() {
  const [run, setRun] = useState<{ planned: number; results: Result[]; ended: boolean }>();
  const stopped = useRef(false);
  const stop = () => {
    stopped.current = true;
  };
  useEffect(() => stop, []);
  async function start(tasks: Actionable[], action: string, comment: string | undefined) {
    let results: Result[] = [];
    const report = (ended: boolean) => {
      setRun({ planned: tasks.length, results, ended });
    };
    const giveUp = (those: Actionable[], problem: string) => (results = results.concat(those.map((task) => ({ task, problem }))));
    stopped.current = false;
    for (report(false); results.length < tasks.length && !(stopped.current as boolean); report(false)) {
      const batch = tasks.slice(results.length, results.length + batchSize);
      try {
        const given = { ids: batch.map(({ id }) => id), revisions: batch.map(({ _instance }) => _instance._revision), action, comment };
        const { tasksAct } = await api.request(ActOnTasks, given);
        const problems = tasksAct.map(({ error }) => (error ? sentence(error.message) : undefined));
        results = results.concat(batch.map((task, i) => ({ task, problem: problems[i] })));
      } catch (error) {
        giveUp(batch, isPassing(error) ? "No answer came. If it stays in your inbox, it was not done." : messageOf(error));
        stop();
      }
    }
    giveUp(tasks.slice(results.length), "It was not tried.");
    report(true);
  }
  return { run, start, stop };
}

export default function ActOnMany({ tasks, action, list, processes, onClose }: Props) {
  const chosen = useQuery({
    queryKey: ["act on many"],
    queryFn: ({ signal }) => tasks ?? readAll(list, signal),
    initialData: tasks,
    staleTime: "static",
    gcTime: 0,
  });
  const { run, start, stop } = useRun();
  const close = () => {
    if (run?.ended === false) stop();
    else onClose(!!run);
  };
  const [only, second] = chosen.data ?? [];
  const title = only && !second ? only._folio : chosen.data ? `Act on ${count(chosen.data.length, "task")}` : "Act on all tasks";
  return (
    <Modal opened onClose={close} title={title} size="lg" closeOnClickOutside={false}>
      {run ? (
        <Results {...run} close={close} />
      ) : (
        <Loaded query={chosen}>{(all) => <Confirm tasks={all} action={action} processes={processes} start={start} close={close} />}</Loaded>
      )}
    </Modal>
  );
}

interface ConfirmProps extends Pick<Props, "action" | "processes"> {
  tasks: Actionable[];
  start: ReturnType<typeof useRun>["start"];
  close: () => void;
}

function Confirm({ tasks, action, processes, start, close }: ConfirmProps) {
  const actions = useMemo(() => sharedActions(tasks, processes), [tasks, processes]);
  const [name, setName] = useState(action ?? actions[0]?.name);
  const [comment, setComment] = useState("");
  const chosen = actions.find((one) => one.name === name);
  if (!chosen) return <Text size="sm">These tasks have gone in the meantime.</Text>;
  const others = tasks.length - chosen.tasks.length;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void start(chosen.tasks, chosen.name, comment.trim() || undefined);
      }}
    >
      <Stack>
        <Radio.Group label="Action" value={name} onChange={setName}>
          <Group mt={6}>
            {actions.map((one) => (
              <Radio key={one.name} value={one.name} label={one.label} data-autofocus={one === chosen || undefined} />
            ))}
          </Group>
        </Radio.Group>
        <Textarea
          label="Comment"
          placeholder="Optional"
          rows={2}
          value={comment}
          onChange={({ currentTarget }) => {
            setComment(currentTarget.value);
          }}
        />
        {others > 0 && (
          <Text size="sm" c="dimmed">
            It leaves out {count(others, "task")} with other actions.
          </Text>
        )}
        <Group justify="end" gap="xs">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit">
            {chosen.label} {count(chosen.tasks.length, "task")}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function Results({ planned, results, ended, close }: { planned: number; results: Result[]; ended: boolean; close: () => void }) {
  const failed = results.filter(({ problem }) => problem);
  const sorted = [...failed, ...results.filter(({ problem }) => !problem)];
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoized
  const virtualizer = useVirtualizer({ count: sorted.length, getScrollElement: () => scroller.current, estimateSize: () => 32 });
  return (
    <Stack>
      <Progress aria-label="Progress" value={(100 * results.length) / planned} animated={!ended} />
      <Text size="sm" fw={600} role="status">
        {formatNumber(results.length - failed.length)} of {formatNumber(planned)} done
        {failed.length > 0 && `, ${formatNumber(failed.length)} not`}
      </Text>
      <div ref={scroller} role="group" aria-label="Results" tabIndex={0} style={{ maxHeight: "45vh", minHeight: 32, overflowY: "auto" }}>
        <div role="list" style={{ position: "relative", height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const { task, problem } = sorted[index] as Result;
            const Mark = problem ? IconCircleX : IconCircleCheck;
            return (
              <Group
                key={task.id}
                ref={virtualizer.measureElement}
                data-index={index}
                role="listitem"
                gap={8}
                py={5}
                pos="absolute"
                top={start}
              >
                <Mark size={18} color={`var(--mantine-color-${problem ? "red" : "green"}-text)`} aria-hidden />
                <Anchor href={`/tasks/${task.id}`} target="_blank" size="sm" className="prose">
                  {task._folio}
                </Anchor>
                <Text size="sm" c="dimmed">
                  {problem ?? "Done."}
                </Text>
              </Group>
            );
          })}
        </div>
      </div>
      <Group justify="end">
        <Button variant={ended ? "filled" : "default"} onClick={close} autoFocus>
          {ended ? "Close" : "Stop"}
        </Button>
      </Group>
    </Stack>
  );
}

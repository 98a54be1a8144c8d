import { ActionIcon, Badge, Button, SegmentedControl, Text } from "@mantine/core";
import { useHotkeys, useThrottledCallback, useWindowEvent } from "@mantine/hooks";
import { IconChecks, IconKeyboard, IconSearchOff, IconZzz } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import { queryClient } from "../api/client";
import { codeOf } from "../api/errors";
import { useSubscription } from "../api/live";
import { type Process, useProcesses } from "../api/processes";
import { selectionFor, valueAt } from "../list/columns";
import { DataList, summaryOf, usePhone } from "../list/DataList";
import { ListBar } from "../list/ListBar";
import { ProcessSelect } from "../list/ProcessSelect";
import { clearFilters, type ListState, useListState } from "../list/state";
import { readCount, usePages } from "../list/usePages";
import { formatNumber } from "../locale/numbers";
import { rememberInbox } from "../tasks/actions";
import { Due, dueColor, soon } from "../tasks/Due";
import { Moment, useNow } from "../ui/Moment";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { namesOf, taskColumns } from "./columns";
import { RowActions } from "./RowActions";
import { SelectionBar, useSelection } from "./selection";
import { type Actionable, always, summariesOf, type TaskRow, WorklistChanges, worklistOf } from "./worklist";

const ActOnMany = lazy(() => import("./ActOnMany"));
const Shortcuts = lazy(() => import("./Shortcuts"));

const dueBy = (moment: number) => [{ _dueAt: { lt: new Date(moment).toISOString() } }];

export default function InboxPage() {
  return <Loaded query={useProcesses()}>{(processes) => <Inbox processes={processes} />}</Loaded>;
}

function Inbox({ processes }: { processes: Process[] }) {
  const params = useUrlParams();
  const process = processes.find(({ name }) => name === params.get("process"));
  const view = ["due", "snoozed"].find((name) => name === params.get("view")) ?? "all";
  const now = useNow();
  // The view keeps its horizon, so that the list does not begin anew as the clock moves.
  const [horizon] = useState(() => Math.ceil((now + soon) / 3_600_000) * 3_600_000);
  const state = useListState(useMemo(() => taskColumns(processes, process), [processes, process]));
  const summaries = useMemo(() => summariesOf(process ? [] : processes), [processes, process]);

  const inView = view === "due" ? dueBy(horizon) : view === "snoozed" ? [{ _status: { eq: "SLEEPING" } }] : [];
  const list = worklistOf(process, [...inView, ...state.where], view === "due" && !state.sort ? [{ _dueAt: "ASC" }] : state.orderBy);
  const pages = usePages<TaskRow>(list, `${always} ${selectionFor(state.shown)} ${summaries.selection}`);
  const { pager, rows, total, eventCursor, error } = pages;
  const selection = useSelection(JSON.stringify([list.root, list.where]));
  // Tasks can go by the thousand, so the page is drawn once for many.
  const removed = useRef<string[]>([]);
  const flush = useThrottledCallback(() => {
    const ids = removed.current.splice(0);
    pager.drop(ids);
    selection.forget(ids);
  }, 250);
  const remove = (id: string) => {
    removed.current.push(id);
    flush();
  };

  useSubscription(WorklistChanges, eventCursor ? { after: eventCursor } : null, {
    onGap: pager.refresh,
    onData: ({ worklistChanges: { change, taskId } }) => {
      if (change === "REMOVED" && taskId && view !== "snoozed") remove(taskId);
      else pager.refresh();
    },
  });
  useWindowEvent("focus", pager.refresh);
  const overdue = useQuery({
    queryKey: ["overdue", process?.name, total, now],
    queryFn: ({ signal }) => readCount(worklistOf(process, dueBy(now)), signal),
    enabled: total !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;

  // Either shows that something was deployed since the definitions were read.
  const redeployed =
    codeOf(error) === "GRAPHQL_VALIDATION_FAILED" ||
    !!rows?.slice(0, 100).some((row) => !processes.some(({ name }) => name === row._process));
  useEffect(() => {
    if (redeployed) void queryClient.invalidateQueries({ queryKey: ["processes"] });
  }, [redeployed]);
  useEffect(() => {
    rememberInbox(params.toString());
  }, [params]);

  const [many, setMany] = useState<{ tasks?: Actionable[]; action?: string }>();
  const [help, setHelp] = useState(false);
  const actOnChosen = () => {
    const id = document.activeElement?.closest<HTMLElement>("[data-id]")?.dataset.id;
    const tasks = selection.size > 0 ? selection.tasks : rows?.filter((row) => row.id === id);
    if (tasks?.length) setMany({ tasks });
  };
  useHotkeys(
    many || help
      ? []
      : [
          ["a", actOnChosen],
          ["Escape", selection.clear, { preventDefault: false }],
        ],
  );
  useWindowEvent("keydown", ({ key, target }) => {
    if (key === "?" && !(target as Element).matches("input, textarea")) setHelp(true);
  });

  const detail = (task: TaskRow, phone: boolean) => {
    const own = state.shown.filter(({ key }) => phone && !key.startsWith("_"));
    const data = (summaries.columns.get(task._process) ?? own).filter(({ key }) => !task._folio.includes(String(valueAt(task, key))));
    const step = phone && namesOf(task, processes).step;
    return [task._status === "OPEN" && "Taken", step, summaryOf(task, data)].filter(Boolean).join(" · ");
  };
  const phone = usePhone();

  return (
    <Page
      title="Inbox"
      size="fill"
      status={
        <>
          {!!total && (
            <Badge color="gray" size="lg" role="status">
              {formatNumber(total)} {total === 1 ? "task" : "tasks"}
            </Badge>
          )}
          {!!overdue && (
            <Badge color="red" size="lg">
              {formatNumber(overdue)} overdue
            </Badge>
          )}
        </>
      }
      actions={
        !phone && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            aria-label="Keyboard shortcuts"
            onClick={() => {
              setHelp(true);
            }}
          >
            <IconKeyboard size={19} stroke={1.6} />
          </ActionIcon>
        )
      }
    >
      <ListBar state={state} list={list} hint={process ? undefined : "Choose a process to use its data here."}>
        <SegmentedControl
          aria-label="View"
          bg="var(--line)"
          withItemsBorders={false}
          value={view}
          onChange={(chosen) => {
            setParams({ view: chosen === "all" ? null : chosen });
          }}
          data={[
            { value: "all", label: "All" },
            { value: "due", label: "Due" },
            { value: "snoozed", label: "Snoozed" },
          ]}
        />
        <ProcessSelect processes={processes} process={process} state={state} />
      </ListBar>
      <DataList
        label="Tasks"
        state={state}
        pages={pages}
        selection={selection}
        href={(task) => `/tasks/${task.id}`}
        detail={detail}
        mark={(task) => dueColor(task._dueAt, now)}
        badge={(task) =>
          task._dueAt ? (
            <Due at={task._dueAt} />
          ) : (
            <Text span size="xs" c="dimmed">
              <Moment at={task._createdAt} />
            </Text>
          )
        }
        actions={(task) => (
          <RowActions
            task={task}
            processes={processes}
            onSettled={(gone) => {
              if (gone) remove(task.id);
              else pager.refresh();
            }}
          />
        )}
        empty={<NoTasks process={process} state={state} view={view} />}
      />
      <SelectionBar selection={selection} total={total} processes={processes} onAct={setMany} />
      <Suspense>
        {many && (
          <ActOnMany
            {...many}
            list={list}
            processes={processes}
            onClose={(acted) => {
              setMany(undefined);
              if (acted) selection.clear();
              pager.refresh();
            }}
          />
        )}
        {help && (
          <Shortcuts
            onClose={() => {
              setHelp(false);
            }}
          />
        )}
      </Suspense>
    </Page>
  );
}

function NoTasks({ state, view, process }: { state: ListState; view: string; process?: Process }) {
  if (state.where.length > 0) {
    const clear = () => {
      clearFilters(state);
    };
    return (
      <Empty
        icon={IconSearchOff}
        color="gray"
        title="No task matches"
        action={
          <Button variant="default" onClick={clear}>
            Clear the search and filters
          </Button>
        }
      >
        Try other words, or fewer filters.{!process && " To search the data as well as the titles, choose a process."}
      </Empty>
    );
  }
  if (view === "snoozed") {
    return (
      <Empty icon={IconZzz} color="gray" title="Nothing is snoozed">
        To put a task aside for a while, open it and choose Snooze under More.
      </Empty>
    );
  }
  if (view === "due") {
    return (
      <Empty icon={IconChecks} title="Nothing is pressing">
        No task is overdue, or due within two days. Choose All for the rest.
      </Empty>
    );
  }
  return (
    <Empty
      icon={IconChecks}
      title="You are all caught up"
      action={
        <Button component={Link} href="/start" variant="default">
          Start a request
        </Button>
      }
    >
      New tasks appear here as they arrive.
    </Empty>
  );
}

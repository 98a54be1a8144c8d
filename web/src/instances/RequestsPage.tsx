import { Badge, Button, SegmentedControl } from "@mantine/core";
import { useInterval, useWindowEvent } from "@mantine/hooks";
import { IconSearchOff, IconSend } from "@tabler/icons-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { type Process, rootOf, useProcesses } from "../api/processes";
import type { InstanceState } from "../gql/graphql";
import { builtIn, type Column, dataColumns, selectionFor } from "../list/columns";
import { DataList, summaryOf } from "../list/DataList";
import { ListBar } from "../list/ListBar";
import { ProcessSelect } from "../list/ProcessSelect";
import { clearFilters, type ListState, useListState } from "../list/state";
import { type ListQuery, usePages } from "../list/usePages";
import { count } from "../locale/words";
import { useMe } from "../signin/session";
import { Moment } from "../ui/Moment";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { labelsOf } from "./labels";
import { StateBadge, states } from "./StateBadge";

interface Row {
  id: string;
  _process: string;
  _state: InstanceState;
  _startedAt: string;
  _finishedAt: string | null;
  _activities: string[];
}

const always = "_process _state _startedAt _finishedAt _activities";

// The list is read again now and then. To follow every instance's events would cost an auditor the whole log.
const refreshEvery = 10_000;

function columnsOf(process: Process | undefined, all: boolean): Column<Row>[] {
  return [
    builtIn("_folio", "Request", "String", { width: process ? [11, 2] : [14, 4] }),
    ...(process?.objects.process ? dataColumns(process) : []),
    builtIn("_state", "State", "Enum", { values: Object.keys(states), cell: (row) => <StateBadge state={row._state} />, width: [7, 0] }),
    builtIn("_originator", "From", "User", { usual: all, width: [8, 1.4] }),
    builtIn("_startedAt", "Started", "DateTime", { cell: (row) => <Moment at={row._startedAt} />, width: [7.75, 0] }),
    builtIn("_finishedAt", "Finished", "DateTime", {
      cell: (row) => row._finishedAt && <Moment at={row._finishedAt} />,
      usual: !process,
      width: [7.75, 0],
    }),
    builtIn("_version", "Version", "Int", { usual: false, width: [5, 0] }),
  ];
}

/** The typed list of a process if it has one, and else the generic one. */
function listOf(process: Process | undefined, where: object[], orderBy: object[]): ListQuery {
  if (process?.objects.process) return { root: `${rootOf(process.name)}List`, node: process.name, where, orderBy };
  return { root: "instances", node: "Instance", where: process ? [{ _process: { eq: process.name } }, ...where] : where, orderBy };
}

export default function RequestsPage() {
  return <Loaded query={useProcesses()}>{(processes) => <Requests processes={processes} />}</Loaded>;
}

function Requests({ processes }: { processes: Process[] }) {
  const params = useUrlParams();
  const me = useMe();
  const all = params.get("whose") === "all";
  const process = processes.find(({ name }) => name === params.get("process"));
  const state = useListState(useMemo(() => columnsOf(process, all), [process, all]));
  const list = listOf(process, all ? state.where : [{ _originator: { eq: me.id } }, ...state.where], state.orderBy);
  const pages = usePages<Row>(list, `${always} ${selectionFor(state.shown)}`);
  useWindowEvent("focus", pages.pager.refresh);
  useInterval(() => document.hidden || pages.pager.refresh(), refreshEvery, { autoInvoke: true });

  const detail = (row: Row, phone: boolean) => {
    const labels = labelsOf(processes, row._process);
    const at = row._activities.length > 0 && `At ${row._activities.map(labels.activity).join(", ")}`;
    const data =
      phone &&
      summaryOf(
        row,
        state.shown.filter(({ key }) => key === "_originator" || !key.startsWith("_")),
      );
    return [!process && labels.process, at, data].filter(Boolean).join(" · ");
  };

  return (
    <Page
      title={all ? "All requests" : "My requests"}
      size="fill"
      status={
        !!pages.total && (
          <Badge color="gray" size="lg" role="status">
            {count(pages.total, "request")}
          </Badge>
        )
      }
    >
      <ListBar state={state} list={list} hint={process ? undefined : "Choose a process to use its data here."}>
        <SegmentedControl
          aria-label="Whose"
          bg="var(--line)"
          value={all ? "all" : "mine"}
          onChange={(whose) => setParams({ whose: whose === "all" ? whose : null })}
          data={[
            { value: "mine", label: "Mine" },
            { value: "all", label: "All I may view" },
          ]}
        />
        <ProcessSelect processes={processes} process={process} state={state} />
      </ListBar>
      <DataList
        label="Requests"
        state={state}
        pages={pages}
        href={(row) => `/instances/${row.id}`}
        detail={detail}
        badge={(row) => <StateBadge state={row._state} />}
        empty={<NoRequests state={state} all={all} />}
      />
    </Page>
  );
}

function NoRequests({ state, all }: { state: ListState<Row>; all: boolean }) {
  if (state.where.length > 0) {
    const clear = (
      <Button variant="default" onClick={() => clearFilters(state)}>
        Clear the filters
      </Button>
    );
    return (
      <Empty icon={IconSearchOff} color="gray" title="No request matches" action={clear}>
        Try another word, or fewer filters.
      </Empty>
    );
  }
  const start = (
    <Button component={Link} href="/start">
      Start a request
    </Button>
  );
  return (
    <Empty icon={IconSend} title="No requests yet" action={start}>
      {all
        ? "Those that you start, work on or may look into appear here."
        : "Those that you start appear here, with how far each has come."}
    </Empty>
  );
}

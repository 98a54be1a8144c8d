import { Badge, Code } from "@mantine/core";
import { IconCalendarTime } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { adminApi, api } from "../api/client";
import { graphql } from "../gql";
import type { AllSchedulesQuery } from "../gql-admin/graphql";
import { formatDateTime } from "../locale/dates";
import { count } from "../locale/words";
import { Moment } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Action } from "./actions";
import { AllSchedules, Pause, Resume } from "./bus.admin";
import { Note, Table } from "./lists";

const RunSchedule = graphql(`
  mutation RunSchedule($name: String!) {
    eventRaise(name: $name) {
      cursor
    }
  }
`);

type Schedule = AllSchedulesQuery["schedules"][number];

function nextRuns({ paused, nextRuns: [next, ...later] }: Schedule) {
  if (!next) return <Badge color={paused ? "orange" : "gray"}>{paused ? "Paused" : "Ended"}</Badge>;
  return (
    <>
      {formatDateTime(next)}
      <Note>{later.map(formatDateTime).join("\n")}</Note>
    </>
  );
}

const columns = {
  Schedule: ({ name, description }: Schedule) => (
    <>
      {name}
      <Note>{description}</Note>
    </>
  ),
  Rule: ({ at, cron, rrule, timezone }: Schedule) => (
    <>
      {at ? "Once" : <Code>{cron ?? rrule}</Code>}
      <Note>{timezone}</Note>
    </>
  ),
  "Next runs, your time": nextRuns,
  "Last run": ({ lastRun, runs }: Schedule) =>
    lastRun ? (
      <>
        <Moment at={lastRun} />
        <Note>{count(runs, "run")}</Note>
      </>
    ) : (
      "Never"
    ),
  Actions: ({ name, paused, nextRuns }: Schedule) => (
    <>
      {(paused || nextRuns.length > 0) && (
        <Action
          label={paused ? "Resume" : "Pause"}
          subject={name}
          run={() => (paused ? adminApi.request(Resume, { name }) : adminApi.request(Pause, { name }))}
          done={paused ? "Resumed." : "Paused. The runs that fall into the pause are skipped."}
        />
      )}
      <Action
        label="Run now"
        subject={name}
        warning="This raises its event once, which sets off the policies and requests that wait for it. The planned runs stay as they are."
        run={() => api.request(RunSchedule, { name })}
        done="Its event is raised."
      />
    </>
  ),
};

export function Schedules() {
  return (
    <Section title="Schedules">
      <Loaded query={useQuery({ ...adminApi.query(AllSchedules), refetchInterval: 15_000 })}>
        {({ schedules }) =>
          schedules.length > 0 ? (
            <Table rows={schedules} keyOf={({ name }) => name} columns={columns} />
          ) : (
            <Empty icon={IconCalendarTime} title="No schedules">
              Deploy a schedule document to start work at set times.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

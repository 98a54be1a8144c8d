import { Space, Switch, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { Diagram } from "../diagram/Diagram";
import { graphql } from "../gql";
import type { ActivityTimesQuery } from "../gql/graphql";
import { useLabels } from "../instances/labels";
import { formatNumber } from "../locale/numbers";
import { useDiagram } from "../processes/useDiagram";
import { useNow } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { FigureTable } from "./FigureTable";
import type { Scope } from "./scope";
import { durationText } from "./spans";

const ActivityTimesDocument = graphql(`
  query ActivityTimes($process: String!, $from: DateTime) {
    activityReport(process: $process, from: $from) {
      activity
      count
      medianSeconds
      p95Seconds
      waiting
      waitingSince
      people {
        user {
          name
        }
        count
        medianSeconds
        p95Seconds
        waiting
        waitingSince
      }
    }
  }
`);

type Row = ActivityTimesQuery["activityReport"][number];

function notesOf(rows: Row[]) {
  const slowest = Math.max(1, ...rows.map((row) => row.medianSeconds ?? 0));
  const text = ({ medianSeconds, waiting }: Row) =>
    [medianSeconds != null && durationText(medianSeconds), waiting > 0 && `${formatNumber(waiting)} open`].filter(Boolean).join(" · ") ||
    "No tasks";
  return new Map(rows.map((row) => [row.activity, { text: text(row), heat: (row.medianSeconds ?? 0) / slowest }]));
}

export function ActivityTimes({ scope }: { scope: Scope }) {
  const process = scope.process.name;
  const labels = useLabels(process);
  const now = useNow();
  const [byPerson, setByPerson] = useState(false);
  const diagram = useDiagram(process);
  const report = useQuery(api.query(ActivityTimesDocument, { process, from: scope.since?.moment }));
  return (
    <Section
      title="Time in each step"
      actions={<Switch size="xs" label="By person" checked={byPerson} onChange={(event) => setByPerson(event.target.checked)} />}
    >
      <Loaded query={report}>
        {({ activityReport: rows }) => (
          <>
            <Text size="sm" c="dimmed" mb="sm">
              Each step shows the median time from a task's arrival to its completion, and the tasks that are open now. The stronger its
              colour, the longer it takes.
            </Text>
            <Loaded query={diagram}>{(graph) => graph && <Diagram graph={graph} notes={notesOf(rows)} />}</Loaded>
            <Space h="sm" />
            {rows.length > 0 && (
              <FigureTable
                label="Time in each step"
                headings={["Step", "Tasks done", "Median", "95% within", "Open now", "Oldest open"]}
                items={rows.flatMap((row) => [row, ...(byPerson ? row.people : [])])}
                row={(row) => ({
                  name: "user" in row ? row.user.name : labels.activity(row.activity),
                  within: "user" in row,
                  figures: [
                    formatNumber(row.count),
                    durationText(row.medianSeconds),
                    durationText(row.p95Seconds),
                    formatNumber(row.waiting),
                    durationText(row.waitingSince ? (now - Date.parse(row.waitingSince)) / 1000 : null),
                  ],
                })}
              />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

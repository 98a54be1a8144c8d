import { NativeSelect, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { sentence } from "../api/errors";
import type { Field } from "../api/processes";
import { graphql } from "../gql";
import type { EventKind, HistoryQuery } from "../gql/graphql";
import { formatDateTime } from "../locale/dates";
import { count, labelOf } from "../locale/words";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Value } from "../values/Value";
import { type EventData, eventText } from "./eventText";
import classes from "./History.module.css";
import { type Labels, useLabels } from "./labels";
import { Pager, useWindow } from "./paging";

const HistoryDocument = graphql(`
  query History($id: ID!, $kinds: [EventKind!], $first: Int, $after: String, $last: Int, $before: String) {
    instance(id: $id) {
      _history(kinds: $kinds, first: $first, after: $after, last: $last, before: $before) {
        totalCount
        pageInfo {
          ...Paging
        }
        nodes {
          cursor
          kind
          at
          actor {
            name
          }
          data
        }
      }
    }
  }
`);

const ActivityFields = graphql(`
  query ActivityFields($process: String!) {
    processes(name: $process) {
      activities {
        name
        fields {
          name
          label
          type
          list
          fields {
            name
            label
            type
            list
          }
        }
      }
    }
  }
`);

const changeKinds: EventKind[] = ["INSTANCE_STARTED", "DATA_CHANGED", "INSTANCE_MIGRATED"];
const views: Record<string, EventKind[] | null> = {
  "Main events": [
    ...changeKinds,
    ...(["INSTANCE_COMPLETED", "INSTANCE_CANCELLED", "INSTANCE_FAILED", "INSTANCE_SUSPENDED", "INSTANCE_RESUMED"] as const),
    ...(["INSTANCE_REPAIRED", "TASK_COMPLETED", "TASK_REASSIGNED", "ESCALATED", "ERROR_HANDLED"] as const),
  ],
  "Data changes": changeKinds,
  Everything: null,
};

const size = 20;

/** What has happened to an instance, newest first. `fields` are its datafields. */
export function History({ id, process, fields }: { id: string; process: string; fields: Field[] }) {
  const labels = useLabels(process);
  const [view, setView] = useState("Main events");
  const [window, setWindow] = useWindow(view, { last: size });
  const query = useQuery({
    ...api.query(HistoryDocument, { id, kinds: views[view], ...window }, { exact: true }),
    placeholderData: keepPreviousData,
  });
  const activities = useQuery({ ...api.query(ActivityFields, { process }), staleTime: 60_000 }).data?.processes[0]?.activities;
  const fieldsOf = ({ kind, data }: Event) =>
    kind === "TASK_COMPLETED" ? (activities?.find(({ name }) => name === (data as EventData).activity)?.fields ?? []) : fields;
  return (
    <Section
      title="History"
      actions={
        <NativeSelect
          size="xs"
          aria-label="Show"
          data={Object.keys(views)}
          value={view}
          onChange={(event) => setView(event.target.value)}
        />
      }
    >
      <Loaded query={query}>
        {({ instance }) =>
          instance && (
            <>
              <ol className={classes.history}>
                {instance._history.nodes.toReversed().map((event) => (
                  <EventRow key={event.cursor} event={event} labels={labels} fields={fieldsOf(event)} />
                ))}
              </ol>
              <Pager
                label="Pages of the history"
                summary={`${count(instance._history.totalCount, "entry", "entries")}, newest first`}
                reversed
                size={size}
                page={instance._history.pageInfo}
                onChange={setWindow}
              />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

type Event = NonNullable<HistoryQuery["instance"]>["_history"]["nodes"][number];

function EventRow({ event, labels, fields }: { event: Event; labels: Labels; fields: Field[] }) {
  const data = (event.data ?? {}) as EventData;
  return (
    <li>
      <div className={classes.head}>
        <Text size="sm" fw={600} className="prose">
          {eventText(event.kind, data, labels)}
        </Text>
        <Text size="xs" c="dimmed">
          {event.actor && `${event.actor.name} · `}
          <time dateTime={event.at}>{formatDateTime(event.at)}</time>
        </Text>
      </div>
      {data.message && (
        <Text size="sm" c="red" className="prose">
          {sentence(data.message)}
        </Text>
      )}
      {data.comment && (
        <Text size="sm" className="prose">
          “{data.comment}”
        </Text>
      )}
      {data.changes && <Changes changes={data.changes} fields={fields} />}
    </li>
  );
}

function Changes({ changes, fields }: { changes: NonNullable<EventData["changes"]>; fields: Field[] }) {
  // A field that only another version has is shown as it was stored.
  const fieldOf = (name: string, sample: unknown): Field =>
    fields.find((field) => field.name === name) ?? { name, type: typeof sample === "string" ? "String" : "JSON", list: false };
  return (
    <dl className={classes.changes}>
      {Object.entries(changes).map(([name, { before, after }]) => {
        const field = fieldOf(name, after ?? before);
        return (
          <div key={name}>
            <dt>{labelOf(field)}</dt>
            <dd>
              {before === undefined && after === undefined && <span className={classes.aside}>Set, but not recorded here</span>}
              {before != null && (
                <>
                  <del>
                    <Value field={field} value={before} />
                  </del>
                  <span className={classes.aside} role="img" aria-label="changed to">
                    →
                  </span>
                </>
              )}
              {after !== undefined && (
                <ins>
                  <Value field={field} value={after} />
                </ins>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

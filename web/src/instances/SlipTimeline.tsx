import { Anchor, Badge, Text, VisuallyHidden } from "@mantine/core";
import { IconCheck, IconPlayerTrackNext } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { graphql } from "../gql";
import type { SlipQuery } from "../gql/graphql";
import { formatNumber } from "../locale/numbers";
import { Moment } from "../ui/Moment";
import { Person, Principal } from "../ui/Person";
import { Loaded } from "../ui/states";
import { type Labels, useLabels } from "./labels";
import { useLiveInstance } from "./live";
import classes from "./SlipTimeline.module.css";

const SlipDocument = graphql(`
  query Slip($id: ID!) {
    instance(id: $id) {
      _process
      _startedAt
      _originator {
        name
      }
      _slip {
        status
        activity
        clientEvent
        assignees
        user {
          name
        }
        action
        comment
        at
      }
    }
  }
`);

type Instance = NonNullable<SlipQuery["instance"]>;
type Entry = Instance["_slip"][number];

/** The routing slip of an instance, kept up to date. */
export function SlipTimeline({ instance }: { instance: string }) {
  return <Slip id={instance} enabled={useLiveInstance(instance)} />;
}

/** The routing slip, for a page that keeps the instance up to date itself. */
export function Slip({ id, enabled = true }: { id: string; enabled?: boolean }) {
  const query = useQuery({ ...api.query(SlipDocument, { id }), enabled });
  return (
    <Loaded query={query}>
      {({ instance }) => (instance ? <Timeline instance={instance} /> : <Text c="dimmed">You can no longer view this request.</Text>)}
    </Loaded>
  );
}

/** Entries that follow each other in one client event, and stand alike. */
function groupsOf(entries: Entry[]): [Entry, ...Entry[]][] {
  const groups: [Entry, ...Entry[]][] = [];
  for (const entry of entries) {
    const last = groups.at(-1);
    if (last?.[0].clientEvent === entry.clientEvent && last[0].status === entry.status) last.push(entry);
    else groups.push([entry]);
  }
  return groups;
}

const statusWords = { DONE: "Done", SKIPPED: "Passed over", CURRENT: "Now", UPCOMING: "To come" };
const shownAtFirst = 8;
const shownAtOnce = 100;

function Timeline({ instance }: { instance: Instance }) {
  const labels = useLabels(instance._process);
  const [past, setPast] = useState(shownAtFirst);
  const groups = groupsOf(instance._slip);
  const folded = Math.max(0, groups.filter(([first]) => first.at).length - past);
  return (
    <ol className={classes.timeline}>
      <Stop status="DONE" title="Started" at={instance._startedAt}>
        <div className={classes.entry}>
          <Person name={instance._originator.name} />
        </div>
      </Stop>
      {folded > 0 && (
        <li className={classes.stop} data-status="SKIPPED">
          <span className={classes.bullet} />
          <Anchor component="button" size="sm" onClick={() => setPast(past + shownAtOnce)}>
            Show earlier steps ({formatNumber(folded)})
          </Anchor>
        </li>
      )}
      {groups.slice(folded).map((entries, i) => (
        <Stop
          key={folded + i}
          status={entries[0].status}
          title={labels.task(entries[0].activity, entries[0].clientEvent)}
          at={entries.length > 1 ? null : entries[0].at}
        >
          <Few items={entries}>{(entry, key) => <EntryRow key={key} entry={entry} labels={labels} timed={entries.length > 1} />}</Few>
        </Stop>
      ))}
    </ol>
  );
}

function Stop({ status, title, at, children }: { status: Entry["status"]; title: string; at?: string | null; children: ReactNode }) {
  return (
    <li className={classes.stop} data-status={status} aria-current={status === "CURRENT" ? "step" : undefined}>
      <span className={classes.bullet} aria-hidden>
        {status === "DONE" && <IconCheck size={12} stroke={3} />}
        {status === "SKIPPED" && <IconPlayerTrackNext size={10} />}
      </span>
      <div className={classes.title}>
        {at && <Moment at={at} />}
        {title}{" "}
        {status === "DONE" ? (
          <VisuallyHidden>{statusWords[status]}</VisuallyHidden>
        ) : (
          <span className={classes.status}>{statusWords[status]}</span>
        )}
      </div>
      {children}
    </li>
  );
}

/** Shows the first of what may be thousands, and more on request. */
function Few<Item>({ items, children }: { items: Item[]; children: (item: Item, key: number) => ReactNode }) {
  const [shown, setShown] = useState(shownAtFirst);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <Anchor component="button" size="sm" mt={4} onClick={() => setShown(shown + shownAtOnce)}>
          Show more ({formatNumber(items.length - shown)})
        </Anchor>
      )}
    </>
  );
}

function EntryRow({ entry, labels, timed }: { entry: Entry; labels: Labels; timed: boolean }) {
  return (
    <>
      <div className={classes.entry}>
        {entry.user ? <Person name={entry.user.name} /> : <Few items={entry.assignees}>{(id) => <Principal key={id} id={id} />}</Few>}
        {entry.action && <Badge color="gray">{labels.action(entry.clientEvent, entry.action)}</Badge>}
        {timed && entry.at && <Moment at={entry.at} />}
      </div>
      {entry.comment && <blockquote className={`${classes.comment} prose`}>{entry.comment}</blockquote>}
    </>
  );
}

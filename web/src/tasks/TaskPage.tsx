import { Alert, Badge, Button, Stack, Text } from "@mantine/core";
import { IconExternalLink, IconInfoCircle } from "@tabler/icons-react";
import { useState } from "react";
import { Link, useParams } from "wouter";
import { useProcesses } from "../api/processes";
import { useForm } from "../form/useForm";
import { SlipTimeline } from "../instances/SlipTimeline";
import { labelOf } from "../locale/words";
import { useMe } from "../signin/session";
import { Moment } from "../ui/Moment";
import { Page, Section } from "../ui/Page";
import { Loaded, NotFound } from "../ui/states";
import { webUrl } from "../ui/url";
import { isEmpty } from "../values/text";
import { Values } from "../values/Value";
import { inboxHref } from "./actions";
import { Decision } from "./Decision";
import { Due } from "./Due";
import { Changes, NotYours } from "./notices";
import { Operations } from "./Operations";
import { useTask, type Work, workIn } from "./task";
import classes from "./TaskPage.module.css";
import { typedInto } from "./unsent";

export default function TaskPage() {
  const { id = "" } = useParams();
  return <TaskOf key={id} id={id} />;
}

function TaskOf({ id }: { id: string }) {
  const query = useTask(id);
  // Someone whose colleague was first may no longer view the task. What they saw and typed stays.
  const [last, setLast] = useState(query.data);
  if (workIn(query.data) && query.data !== last) setLast(query.data);
  const work = workIn(last);
  const refresh = async () => workIn((await query.refetch()).data);
  if (work) return <TaskView work={work} lost={!workIn(query.data)} refresh={refresh} />;
  return (
    <Page title="Task" back={{ href: inboxHref(), label: "Inbox" }}>
      <Loaded query={query}>{() => <NotFound what="task" />}</Loaded>
    </Page>
  );
}

function TaskView({ work, lost, refresh }: { work: Work; lost: boolean; refresh: () => Promise<Work | undefined> }) {
  const { task } = work;
  const mine = !lost && work.form.operations.includes("ACT");
  const [workable, setWorkable] = useState(mine ? work.form : undefined);
  if (mine && work.form !== workable) setWorkable(work.form);
  const blank = workable ?? work.form;

  // The form whose data the user is known to have seen, and the one with which changes are compared.
  const [seen, setSeen] = useState({ revision: blank.revision, since: blank });
  const [typed] = useState(() => typedInto(task));
  const form = useForm({ task: task.id }, blank, { initial: typed.edits, live: mine });

  const process = useProcesses().data?.find(({ name }) => name === task._process);
  const event = blank.clientEvent;
  const instructions = task._instructions ?? event?.description;
  const url = webUrl(task._url);
  const editsData = form.fields.some(({ field, editable }) => editable && event?.edit.includes(field.name));
  const facts = form.fields.filter(({ field, value, editable }) => !editable && !isEmpty(value) && !(editsData && field.computed));
  const taken = task._owner?.id === useMe().id ? "Taken by you" : `Taken by ${task._owner?.name ?? ""}`;

  return (
    <Page
      title={task._folio}
      back={{ href: inboxHref(), label: "Inbox" }}
      status={
        !lost && (
          <>
            {work.form.operations.length > 0 && <Due at={task._dueAt} />}
            {task._status === "OPEN" && <Badge color="blue">{taken}</Badge>}
            {task._status === "SLEEPING" && <Badge color="gray">Snoozed</Badge>}
          </>
        )
      }
      description={
        <>
          {[labelOf(process ?? { name: task._process }), event && labelOf(event), `from ${task._instance._originator.name}`].join(" · ")} ·{" "}
          <Moment at={task._createdAt} />
        </>
      }
      actions={!lost && <Operations work={work} refresh={refresh} />}
    >
      <div className={classes.columns}>
        <Stack miw={0}>
          {!mine && <NotYours work={work} lost={lost} wasMine={!!workable} />}
          {mine && seen.since.revision !== blank.revision && (
            <Changes before={seen.since} after={blank} onSeen={() => setSeen({ revision: blank.revision, since: blank })} />
          )}
          {(!!instructions || url) && (
            <Alert role="note" variant="light" icon={<IconInfoCircle size={18} aria-hidden />} radius="lg">
              <Stack gap="xs" align="start">
                {instructions && (
                  <Text size="sm" className="prose">
                    {instructions}
                  </Text>
                )}
                {url && (
                  <Button
                    component="a"
                    href={url.href}
                    target="_blank"
                    rel="noopener noreferrer"
                    variant="default"
                    size="xs"
                    maw="100%"
                    rightSection={<IconExternalLink size={14} aria-hidden />}
                  >
                    Open the form on {url.host}
                  </Button>
                )}
              </Stack>
            </Alert>
          )}
          {facts.length > 0 && (
            <Section title="Details">
              <Values
                fields={facts.map(({ field }) => field)}
                values={Object.fromEntries(facts.map(({ field, value }) => [field.name, value]))}
              />
            </Section>
          )}
          {workable && (
            <Decision
              task={task}
              blank={workable}
              form={form}
              computed={editsData}
              firstComment={typed.comment}
              revision={mine ? seen.revision : undefined}
              onConflict={async () => {
                const now = await refresh();
                if (now) setSeen({ ...seen, revision: now.form.revision });
                window.scrollTo({ top: 0 });
                return !now?.form.operations.includes("ACT") || now.form.revision !== seen.revision;
              }}
            />
          )}
        </Stack>
        {!lost && (
          <Section
            title="Routing slip"
            actions={
              <Button component={Link} href={`/instances/${task._instance.id}`} variant="subtle" size="compact-sm">
                View request
              </Button>
            }
          >
            <SlipTimeline instance={task._instance.id} />
          </Section>
        )}
      </div>
    </Page>
  );
}

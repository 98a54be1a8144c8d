import { Alert, Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { IconInbox, IconPlayerPause } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "wouter";
import { api } from "../api/client";
import { useSubscription } from "../api/live";
import { Diagram } from "../diagram/Diagram";
import { graphql } from "../gql";
import type { InstanceQuery } from "../gql/graphql";
import { WorklistChanges } from "../inbox/worklist";
import { formatDateTime } from "../locale/dates";
import { humanize } from "../locale/words";
import { useMe } from "../signin/session";
import { Moment } from "../ui/Moment";
import { Page, Section } from "../ui/Page";
import { Loaded, NotFound } from "../ui/states";
import { Values } from "../values/Value";
import { History } from "./History";
import { InstanceActions } from "./InstanceActions";
import classes from "./InstancePage.module.css";
import { type Labels, useLabels } from "./labels";
import { refreshInstance, useLiveInstance } from "./live";
import { RepairPanel } from "./RepairPanel";
import { Slip } from "./SlipTimeline";
import { StateBadge } from "./StateBadge";

const InstanceDocument = graphql(`
  query Instance($id: ID!) {
    instance(id: $id) {
      ...Repair
      _folio
      _state
      _version
      _startedAt
      _finishedAt
      _canRecall
      _originator {
        id
        name
      }
      _waits {
        name
        activity
        until
      }
      _diagram {
        ...Diagram
      }
    }
    worklist(where: { _instance: { id: { eq: $id } } }, first: 5) {
      eventCursor
      nodes {
        id
        _activity
      }
    }
    routeslipForm(instance: $id) {
      fields {
        value
        hidden
        definition {
          ...Field
        }
      }
    }
  }
`);

type Instance = NonNullable<InstanceQuery["instance"]>;

export default function InstancePage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({ ...api.query(InstanceDocument, { id }, { exact: true }), enabled: useLiveInstance(id) });
  if (query.data?.instance) return <Details key={id} {...query.data} instance={query.data.instance} />;
  return (
    <Page title="Request" back={{ href: "/requests", label: "Requests" }}>
      <Loaded query={query}>{() => <NotFound what="request" />}</Loaded>
    </Page>
  );
}

function Details({ instance, worklist, routeslipForm: form }: InstanceQuery & { instance: Instance }) {
  const { id, _process: process } = instance;
  const labels = useLabels(process);
  const own = useMe().id === instance._originator.id;
  // Whoever loses a task may lose the right to the instance's events with it. Only their worklist tells them.
  useSubscription(WorklistChanges, worklist.nodes.length > 0 ? { after: worklist.eventCursor } : null, {
    onData: ({ worklistChanges: { taskId } }) => {
      if (!taskId || worklist.nodes.some((task) => task.id === taskId)) void refreshInstance(id);
    },
  });
  const fields = form?.fields.filter(({ definition }) => definition.visible) ?? [];
  const shown = fields.filter(({ hidden }) => !hidden);
  return (
    <Page
      title={instance._folio}
      status={<StateBadge state={instance._state} />}
      back={{ href: own ? "/requests" : "/requests?whose=all", label: "Requests" }}
      actions={<InstanceActions instance={instance} />}
      description={
        <>
          <Anchor component={Link} href={`/processes/${process}`} inherit underline="always" c="inherit">
            {labels.process}
          </Anchor>
          {` · started by ${instance._originator.name} `}
          <Moment at={instance._startedAt} />
          {instance._finishedAt && " · finished "}
          {instance._finishedAt && <Moment at={instance._finishedAt} />}
        </>
      }
    >
      <RepairPanel instance={instance} />
      {instance._state === "SUSPENDED" && (
        <Alert color="orange" radius="lg" role="status" icon={<IconPlayerPause aria-hidden />}>
          Nobody can work on this request until someone who manages it resumes it.
        </Alert>
      )}
      {worklist.nodes.map((task) => (
        <Alert
          key={task.id}
          color="blue"
          radius="lg"
          role="status"
          py="xs"
          classNames={{ wrapper: classes.call }}
          icon={<IconInbox aria-hidden />}
        >
          <Group justify="space-between" gap="xs">
            <span>
              <b>{labels.activity(task._activity)}</b> is waiting for you.
            </span>
            <Button component={Link} href={`/tasks/${task.id}`} size="xs">
              Open the task
            </Button>
          </Group>
        </Alert>
      ))}
      <div className={classes.parts}>
        <div>
          <Section title="Details">
            {shown.length > 0 ? (
              <Values
                fields={shown.map(({ definition }) => definition)}
                values={Object.fromEntries(shown.map((field) => [field.definition.name, field.value]))}
              />
            ) : (
              <Text c="dimmed">It has no data to show.</Text>
            )}
          </Section>
        </div>
        <div data-area="slip">
          <Section title="Routing slip">
            <Slip id={id} />
            <Waits waits={instance._waits} labels={labels} />
          </Section>
        </div>
        <div>
          <Section
            title="Route"
            actions={
              <Text size="xs" c="dimmed">
                Version {instance._version}
              </Text>
            }
          >
            <Diagram graph={instance._diagram} path />
          </Section>
        </div>
        <div>
          <History id={id} process={process} fields={fields.map(({ definition }) => definition)} />
        </div>
      </div>
    </Page>
  );
}

const waitWords: Record<string, string> = {
  wait: "",
  http: " for another system",
  join: " for the other branches",
  precede: " until its condition holds",
};

function Waits({ waits, labels }: { waits: Instance["_waits"]; labels: Labels }) {
  const texts = waits.map(({ name, activity, until }) => {
    const what = Object.hasOwn(waitWords, name) ? waitWords[name] : ` for ${humanize(name)}`;
    return `${activity ? labels.activity(activity) : "It"} waits${what}${until ? ` until ${formatDateTime(until)}` : ""}.`;
  });
  if (texts.length === 0) return null;
  return (
    <Stack gap={4} mt="md" pt="sm" className={classes.waits}>
      {[...new Set(texts)].map((text) => (
        <Text key={text} size="sm" c="dimmed" className="prose">
          {text}
        </Text>
      ))}
    </Stack>
  );
}

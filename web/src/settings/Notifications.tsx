import { Alert, Button, Divider, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Fragment, useState } from "react";
import { api } from "../api/client";
import { sentence } from "../api/errors";
import { useProcesses } from "../api/processes";
import { graphql } from "../gql";
import type { MailSubscriptionsQuery } from "../gql/graphql";
import { labelsOf } from "../instances/labels";
import { humanize } from "../locale/words";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { SubscribeDialog } from "./SubscribeDialog";
import { digestWords, kindWords, startedBy } from "./wishes";

const MailSubscriptions = graphql(`
  query MailSubscriptions {
    notificationSubscriptions {
      id
      kinds
      process
      event
      object
      where
      digest
      problem
    }
  }
`);

const Unsubscribe = graphql(`
  mutation Unsubscribe($id: ID!) {
    notificationUnsubscribe(id: $id) {
      id
    }
  }
`);

export function Notifications({ user, email }: { user: string; email: string | null }) {
  const query = useQuery(api.query(MailSubscriptions));
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Notifications"
      actions={
        <Button size="xs" variant="default" onClick={() => setAdding(true)}>
          Add a notification
        </Button>
      }
    >
      {email ? (
        <Text size="sm" c="dimmed" className="prose">
          Mail goes to {email}. A process may mail you about your tasks by itself; here you can ask for news of the requests that you may
          view.
        </Text>
      ) : (
        <Alert color="orange">You get no mail, because the directory has no address for you. Ask an administrator to add one.</Alert>
      )}
      <Loaded query={query}>
        {({ notificationSubscriptions }) =>
          notificationSubscriptions.map((subscription) => (
            <Fragment key={subscription.id}>
              <Divider my="sm" color="var(--line)" />
              <SubscriptionRow subscription={subscription} user={user} />
            </Fragment>
          ))
        }
      </Loaded>
      {adding && <SubscribeDialog user={user} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function SubscriptionRow({
  subscription,
  user,
}: {
  subscription: MailSubscriptionsQuery["notificationSubscriptions"][number];
  user: string;
}) {
  const { id, kinds, process, event, object, where, digest, problem } = subscription;
  const processes = useProcesses().data;
  const remove = useMutation({
    mutationFn: () => api.request(Unsubscribe, { id }),
    onSuccess: () => notifyDone("The notification is removed."),
    onError: (error) => notifyFailure(error),
    onSettled: () => api.refresh(MailSubscriptions),
  });
  const filter = where ? JSON.stringify(where) : "";
  const subject = process ? labelsOf(processes, process).process : humanize(event ?? object ?? "All processes");
  const title = filter === JSON.stringify(startedBy(user)) ? `${subject}, your own` : filter ? `${subject}, where ${filter}` : subject;
  return (
    <Group justify="space-between" wrap="nowrap">
      <div>
        <Text size="sm" fw={600} className="prose">
          {title}
        </Text>
        <Text size="sm" c="dimmed">
          {[
            digestWords[digest ?? ""] ?? `Digest after ${digest}`,
            ...(kinds?.map((kind) => kindWords[kind] ?? humanize(kind)) ?? ["Every event"]),
          ].join(" · ")}
        </Text>
        {problem && (
          <Text size="sm" c="red" className="prose">
            {sentence(problem)} Nothing is sent until that is mended.
          </Text>
        )}
      </div>
      <Button
        size="xs"
        variant="default"
        flex="none"
        aria-label={`Remove ${title}`}
        loading={remove.isPending}
        onClick={() => remove.mutate()}
      >
        Remove
      </Button>
    </Group>
  );
}

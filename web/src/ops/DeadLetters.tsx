import { Alert, Badge, Button, Group, NativeSelect, Stack } from "@mantine/core";
import { IconCircleCheck } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { adminApi } from "../api/client";
import type { LettersQuery, PoliciesQuery } from "../gql-admin/graphql";
import { formatNumber } from "../locale/numbers";
import { count } from "../locale/words";
import { Moment } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Empty } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { Action, RetryAll } from "./actions";
import { DropLetter, Letters, Policies, RetryLetter } from "./bus.admin";
import { Item, Note, Paged, Table } from "./lists";
import classes from "./ops.module.css";

// A retry runs in the background, and its letter comes back if it fails again.
const refetchInterval = 5000;

const retry = (id: string) => adminApi.request(RetryLetter, { id });

export function DeadLetters() {
  const policy = useUrlParams().get("policy");
  const policies = useQuery({ ...adminApi.query(Policies), refetchInterval }).data?.policies ?? [];
  const filter = (
    <NativeSelect
      aria-label="Policy"
      data={[{ value: "", label: "All policies" }, ...policies.map(({ name }) => name)]}
      value={policy ?? ""}
      onChange={(event) => setParams({ policy: event.target.value })}
    />
  );
  const empty = (
    <Empty icon={IconCircleCheck} title="No dead letters">
      When a policy has used up its tries on an event, the run waits here until you retry or drop it.
    </Empty>
  );
  return (
    <>
      <Section title="Dead letters" actions={policies.length > 1 && filter}>
        <Paged document={Letters} variables={{ policy }} refetchInterval={refetchInterval} empty={empty}>
          {(letters) => (
            <>
              <RetryAll ids={letters.map(({ id }) => id)} retry={retry} />
              {letters.map((letter) => (
                <Letter key={letter.id} letter={letter} opened={letters.length === 1} />
              ))}
            </>
          )}
        </Paged>
      </Section>
      {policies.length > 0 && <PolicyTable policies={policies} />}
    </>
  );
}

function Letter({ letter, opened }: { letter: LettersQuery["rows"][number]; opened: boolean }) {
  const { id, policy, event } = letter;
  const note = (
    <>
      {event.name} · <Moment at={event.at} /> · {count(letter.attempts, "try", "tries")}
      {"\n"}
      {letter.error.slice(0, 200)}
    </>
  );
  return (
    <Item title={policy} note={note} opened={opened}>
      <Stack gap="sm">
        <Alert color="red" title={letter.step ? `The step ${letter.step} failed` : "Its condition failed"} className="prose">
          {letter.error}
        </Alert>
        <pre className={classes.code}>{JSON.stringify(event.data, null, 2)}</pre>
        <Group gap="xs">
          <Action label="Retry" subject={policy} run={() => retry(id)} done="It runs again, and comes back here if it fails." />
          <Action
            label="Drop"
            subject={policy}
            warning="The policy will never finish with this event. The steps that it has done stay done."
            run={() => adminApi.request(DropLetter, { id })}
            done="Dropped."
          />
          {event.instance && (
            <Button component={Link} href={`/instances/${event.instance}`} size="xs" variant="default">
              Open the request
            </Button>
          )}
        </Group>
      </Stack>
    </Item>
  );
}

function PolicyTable({ policies }: PoliciesQuery) {
  return (
    <Section title="Policies">
      <Table
        rows={policies}
        keyOf={({ name }) => name}
        columns={{
          Policy: ({ name, description }) => (
            <>
              {name}
              <Note>{description}</Note>
            </>
          ),
          "Reacts to": ({ event, about }) => (about ? `${event} of ${about}` : event),
          Waiting: ({ waiting }) => formatNumber(waiting),
          "Dead letters": ({ deadLetters }) => (deadLetters > 0 ? <Badge color="red">{formatNumber(deadLetters)}</Badge> : "0"),
        }}
      />
    </Section>
  );
}

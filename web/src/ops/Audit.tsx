import { Anchor, Button, Group } from "@mantine/core";
import { IconHistory, IconX } from "@tabler/icons-react";
import type { AuditQuery } from "../gql-admin/graphql";
import { formatDateTime } from "../locale/dates";
import { Section } from "../ui/Page";
import { Principal } from "../ui/Person";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { Empty } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { Note, Paged, Table } from "./lists";
import { AuditEntries } from "./node.admin";

type Entry = AuditQuery["rows"][number];

const columns = {
  Subject: ({ subject }: Entry) => (
    <Anchor component="button" inherit ta="start" className="prose" onClick={() => setParams({ subject })}>
      {subject}
    </Anchor>
  ),
  Change: ({ change }: Entry) => <span className="prose">{change}</span>,
  By: ({ actor, action, key }: Entry) => (
    <>
      {actor ? <Principal id={actor} /> : "Command line"}
      <Note>{key ? `${action}, with key ${key}` : action}</Note>
    </>
  ),
  When: ({ at }: Entry) => <time dateTime={at}>{formatDateTime(at)}</time>,
};

export function Audit() {
  const params = useUrlParams();
  const [actor, subject] = [params.get("actor"), params.get("subject")];
  const empty = (
    <Empty icon={IconHistory} color="gray" title="No changes">
      Changes to definitions, people, keys, settings and schedules are kept here.
    </Empty>
  );
  return (
    <Section title="Audit">
      <Group mb="md">
        <PrincipalPicker aria-label="Only changes by" placeholder="By anyone" value={actor} onChange={(id) => setParams({ actor: id })} />
        <PrincipalPicker
          aria-label="Only changes to"
          placeholder="To anyone"
          value={subject?.startsWith("user ") ? subject.slice("user ".length) : null}
          onChange={(id) => setParams({ subject: id && `user ${id}` })}
        />
        {subject && (
          <Button variant="default" rightSection={<IconX size={15} aria-hidden />} onClick={() => setParams({ subject: null })}>
            Only {subject}
          </Button>
        )}
      </Group>
      <Paged document={AuditEntries} variables={{ actor, subject }} empty={empty}>
        {(rows) => <Table rows={rows} keyOf={({ id }) => id} columns={columns} />}
      </Paged>
    </Section>
  );
}

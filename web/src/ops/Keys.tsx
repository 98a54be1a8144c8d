import { Alert, Badge, Button, Checkbox, Code, CopyButton, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { IconKey } from "@tabler/icons-react";
import { useState } from "react";
import { adminApi } from "../api/client";
import { ApiError } from "../api/errors";
import type { AllKeysQuery, Scope } from "../gql-admin/graphql";
import { Moment, useNow } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Principal } from "../ui/Person";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { Empty } from "../ui/states";
import { Action, ChangeDialog } from "./actions";
import { Note, Paged, Table } from "./lists";
import { AllKeys, CreateKey, RevokeKey } from "./people.admin";

type Key = AllKeysQuery["rows"][number];

const nameOf = ({ id, label }: Key) => label || `Key ${id}`;

const scopeWords: Record<Scope, [label: string, description: string]> = {
  READ: ["Read", "Queries, subscriptions, downloads and exports."],
  WRITE: ["Write", "Reading, and starting and acting on requests."],
  DEPLOY: ["Deploy", "Deploying definitions, for an administrator."],
  AUDIT: ["Audit", "Reading the audit, for an administrator."],
  ADMIN: ["Administer", "All of Operations, for an administrator."],
};

const lifetimes = { 0: "Never", 1: "In a day", 7: "In a week", 30: "In 30 days", 90: "In 90 days", 365: "In a year" };

function State({ revokedAt, expiresAt }: Key) {
  const now = useNow();
  if (revokedAt) return <Badge color="gray">Revoked</Badge>;
  if (expiresAt && Date.parse(expiresAt) <= now) return <Badge color="gray">Expired</Badge>;
  return <Badge color="green">Active</Badge>;
}

const columns = {
  Key: (key: Key) => (
    <>
      {nameOf(key)}
      {key.label && <Note>Key {key.id}</Note>}
    </>
  ),
  User: ({ user }: Key) => <Principal id={user} />,
  Scopes: ({ scopes }: Key) => scopes.map((scope) => scopeWords[scope][0]).join(", "),
  Created: ({ createdAt }: Key) => <Moment at={createdAt} />,
  Expires: ({ expiresAt }: Key) => (expiresAt ? <Moment at={expiresAt} /> : "Never"),
  State: (key: Key) => <State {...key} />,
  Actions: (key: Key) =>
    !key.revokedAt && (
      <Action
        label="Revoke"
        subject={nameOf(key)}
        warning="Whatever uses this key stops working at once, and browsers that signed in with it are signed out. This cannot be undone."
        run={() => adminApi.request(RevokeKey, { id: key.id })}
        done="Revoked."
      />
    ),
};

export function Keys() {
  const [user, setUser] = useState<string | null>(null);
  const [creating, setCreating] = useState(false);
  const [token, setToken] = useState("");
  const empty = (
    <Empty icon={IconKey} color="gray" title="No keys">
      Create one for a program, or for a person who signs in with it.
    </Empty>
  );
  return (
    <Section title="API keys" actions={<Button onClick={() => setCreating(true)}>Create key</Button>}>
      {token && (
        <Alert color="green" mb="md" title="Copy the key now: it cannot be shown again">
          <Group gap="xs">
            <Code className="prose">{token}</Code>
            <CopyButton value={token}>
              {({ copied, copy }) => (
                <Button size="xs" variant="default" onClick={copy}>
                  {copied ? "Copied" : "Copy"}
                </Button>
              )}
            </CopyButton>
          </Group>
        </Alert>
      )}
      <PrincipalPicker aria-label="Only the keys of" placeholder="All users" maw={360} mb="md" value={user} onChange={setUser} />
      <Paged document={AllKeys} variables={{ user }} empty={empty}>
        {(keys) => <Table rows={keys} keyOf={({ id }) => id} columns={columns} />}
      </Paged>
      {creating && <NewKey onCreated={setToken} onClose={() => setCreating(false)} />}
    </Section>
  );
}

function NewKey({ onCreated, onClose }: { onCreated: (token: string) => void; onClose: () => void }) {
  const [user, setUser] = useState<string | null>(null);
  const [label, setLabel] = useState("");
  const [scopes, setScopes] = useState<Scope[]>(["WRITE"]);
  const [days, setDays] = useState(0);
  async function create() {
    if (!user) throw new ApiError("BAD_USER_INPUT", "choose a user from the list", "user");
    const expiresAt = days ? new Date(Date.now() + days * 86_400_000).toISOString() : null;
    onCreated((await adminApi.request(CreateKey, { user, label, scopes, expiresAt })).keyCreate.token);
  }
  return (
    <ChangeDialog
      title="Create an API key"
      confirm="Create"
      fields={["user", "label", "scopes", "expiresAt"]}
      run={create}
      onClose={onClose}
    >
      {(errorAt) => (
        <>
          <PrincipalPicker
            label="User"
            description="The key has this user’s rights, within its scopes."
            value={user}
            error={errorAt("user")}
            onChange={setUser}
          />
          <TextInput
            label="Label"
            description="What it is for."
            value={label}
            error={errorAt("label")}
            onChange={(event) => setLabel(event.target.value)}
          />
          <Checkbox.Group label="Scopes" value={scopes} error={errorAt("scopes")} onChange={setScopes}>
            <Stack gap="xs" my="xs">
              {Object.entries(scopeWords).map(([scope, [name, description]]) => (
                <Checkbox key={scope} value={scope} label={name} description={description} />
              ))}
            </Stack>
          </Checkbox.Group>
          <NativeSelect
            label="Expires"
            description="No later than the key that you signed in with."
            data={Object.entries(lifetimes).map(([value, words]) => ({ value, label: words }))}
            value={days}
            error={errorAt("expiresAt")}
            onChange={(event) => setDays(Number(event.target.value))}
          />
        </>
      )}
    </ChangeDialog>
  );
}

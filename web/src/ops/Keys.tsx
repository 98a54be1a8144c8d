import { Alert, Badge, Button, Code, CopyButton, Group, TextInput } from "@mantine/core";
import { IconKey } from "@tabler/icons-react";
import { useState } from "react";
import { adminApi } from "../api/client";
import { ApiError } from "../api/errors";
import type { AllKeysQuery } from "../gql-admin/graphql";
import { Moment } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Principal } from "../ui/Person";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { Empty } from "../ui/states";
import { Action, FormDialog } from "./actions";
import { Paged, Table } from "./lists";
import { AllKeys, CreateKey, RevokeKey } from "./people.admin";

type Key = AllKeysQuery["rows"][number];

const nameOf = ({ id, label }: Key) => label || `Key ${id}`;

const columns = {
  Key: nameOf,
  User: ({ user }: Key) => <Principal id={user} />,
  Created: ({ createdAt }: Key) => <Moment at={createdAt} />,
  State: ({ revokedAt }: Key) => (revokedAt ? <Badge color="gray">Revoked</Badge> : <Badge color="green">Active</Badge>),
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
  async function create() {
    if (!user) throw new ApiError("BAD_USER_INPUT", "choose a user from the list", "user");
    onCreated((await adminApi.request(CreateKey, { user, label })).keyCreate.token);
  }
  return (
    <FormDialog title="Create an API key" confirm="Create" fields={["user", "label"]} run={create} onClose={onClose}>
      {(errorAt) => (
        <>
          <PrincipalPicker
            label="User"
            description="The key has this user’s rights."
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
        </>
      )}
    </FormDialog>
  );
}

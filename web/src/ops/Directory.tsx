import { Badge, Button, Group, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch, IconUsers } from "@tabler/icons-react";
import { useState } from "react";
import { Section } from "../ui/Page";
import { Principal } from "../ui/Person";
import { Empty } from "../ui/states";
import { Note, Paged, Table } from "./lists";
import { Users } from "./people.admin";
import { nobody, type User, UserDialog } from "./UserDialog";

const columns = {
  User: ({ id, name, email, admin, disabled }: User) => (
    <>
      {name ?? id} {admin && <Badge color="blue">Administrator</Badge>} {disabled && <Badge color="orange">Disabled</Badge>}
      <Note>{[name && id, email].filter(Boolean).join(" · ")}</Note>
    </>
  ),
  Title: ({ title }: User) => title,
  Manager: ({ manager }: User) => manager && <Principal id={manager} />,
  Groups: ({ groups }: User) =>
    groups.length > 0 && (
      <Group gap={4}>
        {groups.map((group) => (
          <Badge key={group} color="gray">
            {group}
          </Badge>
        ))}
      </Group>
    ),
};

export function Directory() {
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed, 200);
  const [editing, setEditing] = useState<User>();
  const edit = (user: User) => (
    <Button size="xs" variant="default" aria-label={`Edit: ${user.name ?? user.id}`} onClick={() => setEditing(user)}>
      Edit
    </Button>
  );
  const empty = (
    <Empty icon={IconUsers} color="gray" title="Nobody matches">
      Search for part of a name, an address, a title or a group.
    </Empty>
  );
  return (
    <Section title="Directory" actions={<Button onClick={() => setEditing(nobody)}>Add user</Button>}>
      <TextInput
        type="search"
        aria-label="Search the directory"
        placeholder="Name, address, title or group"
        leftSection={<IconSearch size={16} aria-hidden />}
        maw={360}
        mb="md"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Paged document={Users} variables={{ search }} empty={empty}>
        {(users) => <Table rows={users} keyOf={({ id }) => id} columns={{ ...columns, Actions: edit }} />}
      </Paged>
      {editing && <UserDialog user={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

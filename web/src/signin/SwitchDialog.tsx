import { Badge, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { count } from "../locale/words";
import { notifyFailure } from "../ui/notify";
import { Initials } from "../ui/Person";
import { changeUser, type Session, useMe } from "./session";
import classes from "./signin.module.css";

const most = 30;

export default function SwitchDialog({ users, onClose }: { users: Session["users"]; onClose: () => void }) {
  const me = useMe();
  const [search, setSearch] = useState("");
  const found = users.filter(({ id, name, title }) => `${id} ${name} ${title}`.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <Modal opened onClose={onClose} title="Switch user">
      <TextInput
        data-autofocus
        type="search"
        label="See Routeslip as someone else"
        description="This works only under routeslip dev."
        placeholder="Search by name or title"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Stack gap={0} mt="sm">
        {found.slice(0, most).map(({ id, name, title, admin }) => (
          <button
            key={id}
            type="button"
            className={classes.user}
            onClick={() => void changeUser("/auth/switch", { user: id }, "/").catch(notifyFailure)}
          >
            <Initials name={name} size={28} />
            <span className={classes.name}>
              {name}{" "}
              <Text span size="xs" c="dimmed">
                {title}
              </Text>
            </span>
            {admin && <Badge color="gray">Administrator</Badge>}
            {id === me.id && <Badge>You</Badge>}
          </button>
        ))}
      </Stack>
      <Text size="sm" c="dimmed" mt="xs" role="status">
        {found.length === 0 && "Nobody has that name."}
        {found.length > most && `Search to find one of the ${count(found.length - most, "other")}.`}
      </Text>
    </Modal>
  );
}

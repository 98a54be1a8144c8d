import { Alert, Button, List, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconInfoCircle } from "@tabler/icons-react";
import { Link } from "wouter";
import { labelOf } from "../locale/words";
import { useMe } from "../signin/session";
import { valueText } from "../values/text";
import { inboxHref } from "./actions";
import type { TaskForm, Work } from "./task";

const warning = <IconAlertTriangle size={18} aria-hidden />;

function reasonFor({ task: { _status, _owner, _instance } }: Work, me: string): string {
  const who = _owner?.id === me ? "You have" : `${_owner?.name ?? "Someone"} has`;
  if (_status === "COMPLETED") return `${who} completed this task`;
  if (_status === "WITHDRAWN") return "This task was withdrawn";
  if (_instance._state === "SUSPENDED") return "This request is on hold";
  return _owner && _owner.id !== me ? `${who} taken this task` : "This task is someone else's";
}

/** Says why the user cannot act on a task. */
export function NotYours({ work, lost, wasMine }: { work: Work; lost: boolean; wasMine: boolean }) {
  const reason = reasonFor(work, useMe().id);
  return (
    <Alert
      color={wasMine ? "orange" : "gray"}
      radius="lg"
      icon={wasMine ? warning : <IconInfoCircle size={18} aria-hidden />}
      title={lost ? "Someone else was first, or the task was withdrawn" : reason}
    >
      <Stack gap="xs" align="start">
        <Text size="sm">There is nothing for you to do here now.{wasMine && " Anything that you typed is still below."}</Text>
        <Button component={Link} href={inboxHref()} variant="default" size="xs">
          Back to the inbox
        </Button>
      </Stack>
    </Alert>
  );
}

const shortened = (text: string) => (text.length > 120 ? `${text.slice(0, 120)}…` : text || "nothing");

/** Says what changed in the data while the page was open. */
export function Changes({ before, after, onSeen }: { before: TaskForm; after: TaskForm; onSeen: () => void }) {
  const changes = after.fields.flatMap(({ name, definition, value }) => {
    const was = before.fields.find((field) => field.name === name)?.value ?? null;
    if (JSON.stringify(was) === JSON.stringify(value)) return [];
    return [`${labelOf(definition)}: from ${shortened(valueText(definition, was))} to ${shortened(valueText(definition, value))}`];
  });
  return (
    <Alert color="orange" radius="lg" icon={warning} title="The data changed while you had this open">
      <Stack gap="xs" align="start">
        <List size="sm" className="prose">
          {changes.map((change) => (
            <List.Item key={change}>{change}</List.Item>
          ))}
        </List>
        <Text size="sm">Nothing has been sent, and what you typed is kept. Check it, and then choose your action.</Text>
        <Button variant="default" size="xs" onClick={onSeen}>
          I have seen this
        </Button>
      </Stack>
    </Alert>
  );
}

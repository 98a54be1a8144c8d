import { Alert, Button, Group, Modal, NativeSelect, Stack, Text, Textarea } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { messageOf } from "../api/errors";
import { graphql } from "../gql";
import { labelOf } from "../locale/words";
import { Cancel, GoTo, Recall, useCommand } from "./commands";

export interface DialogProps {
  id: string;
  onClose: () => void;
}

interface CommandDialogProps {
  title: string;
  explanation: string;
  confirm: string;
  color?: string;
  command: { isPending: boolean; error: Error | null };
  onConfirm: (comment: string | null) => void;
  onClose: () => void;
  children?: ReactNode;
}

function CommandDialog({ title, explanation, confirm, color, command, onConfirm, onClose, children }: CommandDialogProps) {
  const [comment, setComment] = useState("");
  return (
    <Modal opened onClose={onClose} title={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm(comment.trim() || null);
        }}
      >
        <Stack>
          <Text size="sm">{explanation}</Text>
          {children}
          <Textarea
            label="Comment"
            description="It is kept in the history."
            rows={3}
            value={comment}
            onChange={(event) => setComment(event.target.value)}
          />
          {command.error && <Alert color="red">{messageOf(command.error)}</Alert>}
          <Group justify="end">
            <Button variant="default" onClick={onClose}>
              Back
            </Button>
            <Button type="submit" color={color} loading={command.isPending}>
              {confirm}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

export function CancelDialog({ id, recall = false, onClose }: DialogProps & { recall?: boolean }) {
  const command = useCommand<unknown, { id: string; comment?: string | null }>(
    recall ? Recall : Cancel,
    recall ? "Recalled." : "Cancelled.",
  );
  const verb = recall ? "Recall" : "Cancel";
  return (
    <CommandDialog
      title={`${verb} this request?`}
      explanation="It ends now, and its open tasks are withdrawn. What has been done stays in its history."
      confirm={`${verb} request`}
      color="red"
      command={command}
      onConfirm={(comment) => command.mutate({ id, comment }, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}

const Steps = graphql(`
  query Steps($id: ID!) {
    instance(id: $id) {
      _diagram {
        steps {
          name
          label
        }
      }
    }
  }
`);

export function GoToDialog({ id, onClose }: DialogProps) {
  const command = useCommand(GoTo, "Moved.");
  const [activity, setActivity] = useState("");
  const { data, error } = useQuery(api.query(Steps, { id }));
  const steps = data?.instance?._diagram.steps.map((step) => ({ value: step.name, label: labelOf(step) })) ?? [];
  return (
    <CommandDialog
      title="Go to another step"
      explanation="The open tasks are withdrawn, and the request goes on at this step. A finished request is opened again."
      confirm="Go to step"
      command={command}
      onConfirm={(comment) => command.mutate({ id, activity, comment }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <NativeSelect
        label="Step"
        required
        data-autofocus
        error={error && messageOf(error)}
        data={[{ value: "", label: "Choose a step" }, ...steps]}
        value={activity}
        onChange={(event) => setActivity(event.target.value)}
      />
    </CommandDialog>
  );
}

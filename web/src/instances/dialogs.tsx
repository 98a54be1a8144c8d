import { NativeSelect, Text, Textarea } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { messageOf } from "../api/errors";
import { graphql } from "../gql";
import { labelOf } from "../locale/words";
import { FormDialog, type FormDialogProps } from "../ui/FormDialog";
import { Cancel, GoTo, Recall, useCommand } from "./commands";

export interface DialogProps {
  id: string;
  onClose: () => void;
}

interface CommandDialogProps extends Pick<FormDialogProps, "title" | "confirm" | "color" | "onClose"> {
  explanation: string;
  command: { isPending: boolean; error: Error | null };
  onConfirm: (comment: string | null) => void;
  children?: ReactNode;
}

function CommandDialog({ explanation, command, onConfirm, children, ...dialog }: CommandDialogProps) {
  const [comment, setComment] = useState("");
  return (
    <FormDialog {...dialog} pending={command.isPending} error={command.error} onSubmit={() => onConfirm(comment.trim() || null)}>
      <Text size="sm">{explanation}</Text>
      {children}
      <Textarea
        label="Comment"
        description="It is kept in the history."
        rows={3}
        value={comment}
        onChange={(event) => setComment(event.target.value)}
      />
    </FormDialog>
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

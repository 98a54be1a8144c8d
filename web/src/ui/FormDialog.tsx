import { Alert, Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { messageOf } from "../api/errors";

export interface FormDialogProps {
  title: string;
  /** The words on the button that sends it. */
  confirm: string;
  color?: string;
  pending: boolean;
  /** A failure that no input shows. */
  error?: Error | null;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A click beside it does not close it, so that nothing typed is lost. */
export function FormDialog({ title, confirm, color, pending, error, onSubmit, onClose, children }: FormDialogProps) {
  return (
    <Modal opened onClose={onClose} title={title} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <Stack>
          {children}
          {error && <Alert color="red">{messageOf(error)}</Alert>}
          <Group justify="end">
            <Button variant="default" onClick={onClose}>
              Back
            </Button>
            <Button type="submit" color={color} loading={pending}>
              {confirm}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

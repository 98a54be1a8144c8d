import { Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { queryClient } from "../api/client";
import { ApiError, messageAtField } from "../api/errors";
import { formatNumber } from "../locale/numbers";
import { FormDialog, type FormDialogProps } from "../ui/FormDialog";
import { notifyDone, notifyFailure } from "../ui/notify";

interface Change {
  run: () => Promise<unknown>;
  /** What is said once it has worked. */
  done?: string;
}

/** What is shown is read again also after a refusal, which may mean that it was out of date. */
function useChange({ run, done }: Change) {
  return useMutation({
    mutationFn: run,
    onSuccess: () => done && notifyDone(done),
    onSettled: () => void queryClient.invalidateQueries(),
  });
}

interface DialogProps extends Change, Pick<FormDialogProps, "title" | "confirm" | "color" | "onClose"> {
  /** The inputs that show their own errors. */
  fields?: string[];
  children: (errorAt: (field: string) => string | undefined) => ReactNode;
}

export function ChangeDialog({ run, done, fields = [], children, ...dialog }: DialogProps) {
  const { mutate, error, isPending } = useChange({ run, done });
  const field = error instanceof ApiError ? error.field : undefined;
  return (
    <FormDialog
      {...dialog}
      pending={isPending}
      error={fields.includes(field ?? "") ? null : error}
      onSubmit={() => mutate(undefined, { onSuccess: dialog.onClose })}
    >
      {children((name) => (error && name === field ? messageAtField(error) : undefined))}
    </FormDialog>
  );
}

interface ActionProps extends Change {
  label: string;
  /** What it acts on, for those who do not see the row. */
  subject: string;
  /** What to know first, if it cannot be undone. */
  warning?: string;
}

export function Action({ label, subject, warning, ...change }: ActionProps) {
  const { mutate, isPending } = useChange(change);
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button
        size="xs"
        variant="default"
        aria-label={`${label}: ${subject}`}
        loading={isPending}
        onClick={() => (warning ? setAsking(true) : mutate(undefined, { onError: (error) => notifyFailure(error) }))}
      >
        {label}
      </Button>
      {asking && (
        <ChangeDialog title={`${label}: ${subject}`} confirm={label} color="red" onClose={() => setAsking(false)} {...change}>
          {() => <Text size="sm">{warning}</Text>}
        </ChangeDialog>
      )}
    </>
  );
}

/** Retries one after the other, and says how many went on. `retry` throws for one that did not. */
export function RetryAll({ ids, retry }: { ids: string[]; retry: (id: string) => Promise<unknown> }) {
  const [progress, setProgress] = useState("");
  const { mutate, isPending } = useChange({
    run: async () => {
      const failures: unknown[] = [];
      for (const [i, id] of ids.entries()) {
        setProgress(`${formatNumber(i + 1)} of ${formatNumber(ids.length)}`);
        await retry(id).catch((error: unknown) => failures.push(error));
      }
      const result = `${formatNumber(ids.length - failures.length)} of ${formatNumber(ids.length)} are under way again`;
      if (failures.length > 0) notifyFailure(failures[0], result);
      else notifyDone(`${result}.`);
    },
  });
  return (
    (ids.length > 1 || isPending) && (
      <Button variant="default" size="xs" mb="sm" disabled={isPending} onClick={() => mutate()}>
        {isPending ? `Retrying ${progress}…` : `Retry these ${formatNumber(ids.length)}`}
      </Button>
    )
  );
}

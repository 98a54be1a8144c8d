import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useState } from "react";
import { sentence } from "../api/errors";
import { graphql } from "../gql";
import type { RepairFragment } from "../gql/graphql";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Retry, useCommand } from "./commands";
import { GoToDialog } from "./dialogs";
import { EditDataDialog } from "./EditDataDialog";
import { useLabels } from "./labels";

graphql(`
  fragment Repair on Instance {
    id
    _process
    _canManage
    _errors {
      message
      activity
    }
  }
`);

/** Why an instance has failed with, for those who manage it, the ways to mend it. A repair reads all queries again. */
export function RepairPanel({ instance }: { instance: RepairFragment }) {
  const { id, _errors: errors } = instance;
  const labels = useLabels(instance._process);
  const [dialog, setDialog] = useState<"edit" | "goTo">();
  const retry = useCommand(Retry);
  const tryAgain = () =>
    retry.mutateAsync({ id }).then(({ instanceRetry }) => {
      if (instanceRetry._state === "ERROR") notifyFailure("Mend the cause first, or go to another step.", "It failed again");
      else notifyDone("It is under way again.");
    }, notifyFailure);
  const close = () => setDialog(undefined);
  if (errors.length === 0) return null;
  return (
    <Alert color="red" radius="lg" icon={<IconAlertTriangle aria-hidden />} title="This request has stopped">
      <Stack gap="xs">
        {errors.map(({ message, activity }, i) => (
          <Text key={i} size="sm" className="prose">
            {activity && <b>{labels.activity(activity)}: </b>}
            {sentence(message)}
          </Text>
        ))}
        {instance._canManage ? (
          <Group gap="xs">
            <Button size="xs" color="red" loading={retry.isPending} onClick={() => void tryAgain()}>
              Retry
            </Button>
            <Button size="xs" variant="default" onClick={() => setDialog("edit")}>
              Edit data
            </Button>
            <Button size="xs" variant="default" onClick={() => setDialog("goTo")}>
              Go to step
            </Button>
          </Group>
        ) : (
          <Text size="sm">Nothing is lost. Ask an administrator, or someone who manages this process, to repair it.</Text>
        )}
      </Stack>
      {dialog === "edit" && <EditDataDialog id={id} onClose={close} />}
      {dialog === "goTo" && <GoToDialog id={id} onClose={close} />}
    </Alert>
  );
}

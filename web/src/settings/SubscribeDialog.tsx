import { Alert, Button, Checkbox, Group, Modal, NativeSelect, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { messageOf } from "../api/errors";
import { useProcesses } from "../api/processes";
import { graphql } from "../gql";
import type { EventKind } from "../gql/graphql";
import { labelOf } from "../locale/words";
import { notifyDone } from "../ui/notify";
import { digestWords, kindWords, startedBy } from "./wishes";

const Subscribe = graphql(`
  mutation Subscribe($kinds: [EventKind!], $process: String, $where: JSON, $digest: String) {
    notificationSubscribe(kinds: $kinds, process: $process, where: $where, digest: $digest) {
      id
    }
  }
`);

export function SubscribeDialog({ user, onClose }: { user: string; onClose: () => void }) {
  const processes = useProcesses().data ?? [];
  const [process, setProcess] = useState("");
  const [own, setOwn] = useState(false);
  const [kinds, setKinds] = useState<EventKind[]>(["INSTANCE_COMPLETED"]);
  const [digest, setDigest] = useState("");
  const subscribe = useMutation({
    mutationFn: () =>
      api.request(Subscribe, { kinds, process: process || null, where: process && own ? startedBy(user) : null, digest: digest || null }),
    onSuccess: async () => {
      await api.refresh();
      notifyDone("The notification is added.");
      onClose();
    },
  });
  return (
    <Modal opened onClose={onClose} title="Add a notification">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (kinds.length > 0) subscribe.mutate();
        }}
      >
        <Stack>
          <NativeSelect
            label="Process"
            data-autofocus
            data={[{ value: "", label: "All processes" }, ...processes.map((one) => ({ value: one.name, label: labelOf(one) }))]}
            value={process}
            onChange={(event) => setProcess(event.target.value)}
          />
          {process && <Checkbox label="Only requests that I started" checked={own} onChange={(event) => setOwn(event.target.checked)} />}
          <Checkbox.Group label="Mail me when" value={kinds} onChange={setKinds} error={kinds.length === 0 && "Choose at least one."}>
            <Stack gap="xs" my="xs">
              {Object.entries(kindWords).map(([kind, label]) => (
                <Checkbox key={kind} value={kind} label={label} />
              ))}
            </Stack>
          </Checkbox.Group>
          <NativeSelect
            label="How often"
            data={Object.entries(digestWords).map(([value, label]) => ({ value, label }))}
            value={digest}
            onChange={(event) => setDigest(event.target.value)}
          />
          {subscribe.error && <Alert color="red">{messageOf(subscribe.error)}</Alert>}
          <Group justify="end">
            <Button variant="default" onClick={onClose}>
              Back
            </Button>
            <Button type="submit" loading={subscribe.isPending}>
              Add
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

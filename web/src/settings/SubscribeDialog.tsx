import { Checkbox, NativeSelect, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { useProcesses } from "../api/processes";
import { graphql } from "../gql";
import type { EventKind } from "../gql/graphql";
import { labelOf } from "../locale/words";
import { FormDialog } from "../ui/FormDialog";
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
    <FormDialog
      title="Add a notification"
      confirm="Add"
      pending={subscribe.isPending}
      error={subscribe.error}
      onSubmit={() => kinds.length > 0 && subscribe.mutate()}
      onClose={onClose}
    >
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
    </FormDialog>
  );
}

import { Alert, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { codeOf, messageOf } from "../api/errors";
import { type BlankForm, FormOf } from "../form/documents";
import { FormFields } from "../form/FormFields";
import { useForm } from "../form/useForm";
import { graphql } from "../gql";
import { notifyDone } from "../ui/notify";
import { Loaded, NotFound } from "../ui/states";
import type { DialogProps } from "./dialogs";

const Update = graphql(`
  mutation UpdateInstance($id: ID!, $data: JSON!, $revision: Int) {
    instanceUpdate(id: $id, data: $data, revision: $revision) {
      id
    }
  }
`);

export function EditDataDialog({ id, onClose }: DialogProps) {
  // It is not kept up to date, so that its revision is that of the data which the user has seen.
  const query = useQuery({ ...api.query(FormOf, { instance: id }, { exact: true }), staleTime: "static", gcTime: 0 });
  return (
    <Modal opened onClose={onClose} title="Edit data" size="xl" closeOnClickOutside={false}>
      <Loaded query={query}>
        {({ routeslipForm: blank }) =>
          blank ? <Editor id={id} blank={blank} reread={query.refetch} onClose={onClose} /> : <NotFound what="request" />
        }
      </Loaded>
    </Modal>
  );
}

function Editor({ id, blank, reread, onClose }: DialogProps & { blank: BlankForm; reread: () => Promise<unknown> }) {
  const form = useForm({ instance: id }, blank);
  const save = useMutation({
    mutationFn: async () => {
      const data = await form.prepare();
      if (!data) return;
      await api.request(Update, { id, data, revision: blank.revision });
      notifyDone("The data is saved.");
      onClose();
      void api.refresh();
    },
    onError: (error) => (codeOf(error) === "CONFLICT" ? reread() : form.refuse(error)),
  });
  return (
    <Stack>
      <Text size="sm" c="dimmed">
        Each change is kept in the history under your name.
      </Text>
      <FormFields form={form} />
      {codeOf(save.error) === "CONFLICT" ? (
        <Alert color="orange">The data has changed meanwhile. The form now shows it, with what you typed. Check it, and save again.</Alert>
      ) : (
        save.error && codeOf(save.error) !== "BAD_USER_INPUT" && <Alert color="red">{messageOf(save.error)}</Alert>
      )}
      <Group justify="end">
        <Button variant="default" onClick={onClose}>
          Back
        </Button>
        <Button loading={save.isPending} disabled={form.uploading} onClick={() => save.mutate()}>
          Save
        </Button>
      </Group>
    </Stack>
  );
}

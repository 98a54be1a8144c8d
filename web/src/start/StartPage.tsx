import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconCopy, IconPencil } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { api } from "../api/client";
import { ApiError } from "../api/errors";
import { useProcesses } from "../api/processes";
import { type BlankForm, FormOf } from "../form/documents";
import { FormFields } from "../form/FormFields";
import type { Members } from "../form/typed";
import { useForm } from "../form/useForm";
import { graphql } from "../gql";
import { labelOf } from "../locale/words";
import { Moment } from "../ui/Moment";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Page, Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { setParams } from "../ui/url";
import { DraftOf, inputsAmong, savesEnded, useDraft } from "./drafts";

const Start = graphql(`
  mutation Start($process: String!, $data: JSON, $key: String) {
    instanceStart(process: $process, data: $data, idempotencyKey: $key) {
      id
      _folio
    }
  }
`);

interface Beginning {
  blank: BlankForm;
  initial: Members;
  /** When the user's draft was saved, if they have one. */
  savedAt?: string;
  copy?: "found" | "missing";
}

async function readBeginning(process: string): Promise<Beginning> {
  await savesEnded();
  const instance = new URLSearchParams(location.search).get("copy");
  const exact = { exact: true };
  const [{ routeslipForm: blank }, { routeslipStartDrafts: drafts }, copied] = await Promise.all([
    api.request(FormOf, { process }, exact),
    api.request(DraftOf, { process }, exact),
    instance ? api.request(FormOf, { instance }, exact) : undefined,
  ]);
  if (!blank) throw new ApiError("NOT_FOUND", "There is no such process.");
  const savedAt = drafts[0]?.savedAt;
  if (copied?.routeslipForm?.process !== process) {
    return { blank, savedAt, initial: inputsAmong(drafts[0]?.data, blank), copy: instance ? "missing" : undefined };
  }
  const values = copied.routeslipForm.fields.filter(({ value }) => value !== null).map(({ name, value }) => [name, value] as const);
  return { blank, savedAt, initial: inputsAmong(Object.fromEntries(values), blank), copy: "found" };
}

export default function StartPage() {
  const { process: name = "" } = useParams();
  const process = useProcesses().data?.find((one) => one.name === name);
  const [round, setRound] = useState(0);
  const query = useQuery({ queryKey: ["start", name, round], queryFn: () => readBeginning(name), staleTime: "static", gcTime: 0 });
  return (
    <Page
      title={labelOf(process ?? { name })}
      description={process?.description}
      back={{ href: "/start", label: "New request" }}
      size="narrow"
    >
      <Loaded query={query}>
        {(beginning) => <StartForm key={`${name} ${String(round)}`} process={name} {...beginning} restart={() => setRound(round + 1)} />}
      </Loaded>
    </Page>
  );
}

function StartForm({ process, blank, initial, savedAt, copy, restart }: Beginning & { process: string; restart: () => void }) {
  const form = useForm({ process }, blank, { initial });
  const forgetCopy = () => location.pathname === `/start/${process}` && setParams({ copy: null });
  const draft = useDraft(process, form.edits, forgetCopy);
  // Sending again after an answer was lost starts no second instance.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));

  const start = useMutation({
    mutationFn: async () => {
      const data = await form.prepare();
      if (!data) return;
      const { instanceStart: started } = await api.request(Start, { process, data, key });
      await draft.discard().catch((error: unknown) => notifyFailure(error, "The request is sent, but its draft is still there"));
      notifyDone(`${started._folio} is on its way.`);
      navigate(`/instances/${started.id}`);
    },
    onError: (error) => {
      if (error instanceof ApiError && error.field === "idempotencyKey") {
        notifyFailure("It went through before your last change. You find it under My requests.", "This request was already sent");
      } else if (!form.refuse(error)) notifyFailure(error, "The request was not sent");
    },
  });
  const discard = useMutation({
    mutationFn: draft.discard,
    onSuccess: () => {
      forgetCopy();
      restart();
    },
    onError: (error) => notifyFailure(error),
  });

  const resumed = savedAt && copy !== "found";
  return (
    <>
      {copy && (
        <Note icon={<IconCopy size={18} aria-hidden />}>
          {copy === "found" ? "This is a copy of an earlier request. Check it before you send it." : "The request to copy was not found."}
          {copy === "found" && savedAt && " Changing or sending it replaces your draft."}
        </Note>
      )}
      {resumed && (
        <Note icon={<IconPencil size={18} aria-hidden />}>
          This is your draft, saved <Moment at={savedAt} />. Only you can see it.
        </Note>
      )}
      <Section>
        <Stack gap="lg">
          {!blank.fields.some(({ editable }) => editable) && <Text size="sm">There is nothing to fill in.</Text>}
          <FormFields form={form} />
          <Group gap="xs">
            <Button loading={start.isPending} disabled={form.uploading} onClick={() => start.mutate()}>
              Send request
            </Button>
            {(resumed || draft.touched) && (
              <Button variant="subtle" color="gray" loading={discard.isPending} onClick={() => discard.mutate()}>
                Discard draft
              </Button>
            )}
            <Text role="status" size="xs" c="dimmed" ml="auto">
              {draft.status}
            </Text>
          </Group>
        </Stack>
      </Section>
    </>
  );
}

function Note({ icon, children }: { icon: ReactNode; children: ReactNode }) {
  return (
    <Alert role="note" icon={icon} radius="lg" py="sm">
      {children}
    </Alert>
  );
}

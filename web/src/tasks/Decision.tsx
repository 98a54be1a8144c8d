import { Button, Group, Stack, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api } from "../api/client";
import { codeOf } from "../api/errors";
import { FormFields } from "../form/FormFields";
import type { Form } from "../form/useForm";
import { graphql } from "../gql";
import { labelOf } from "../locale/words";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Section } from "../ui/Page";
import { useUrlParams } from "../ui/url";
import { Act, inboxHref } from "./actions";
import type { Task, TaskForm } from "./task";
import classes from "./TaskPage.module.css";
import { draftOf, forgetTyped, useUnsent } from "./unsent";

const SaveDraft = graphql(`
  mutation SaveDraft($id: ID!, $data: JSON, $comment: String) {
    taskSave(id: $id, data: $data, comment: $comment) {
      id
    }
  }
`);

type Action = NonNullable<TaskForm["clientEvent"]>["actions"][number];

interface Props {
  task: Task;
  blank: TaskForm;
  form: Form;
  computed: boolean;
  firstComment: string;
  /** That of the data which the user has seen, or undefined once the task is no longer theirs. */
  revision: number | undefined;
  /** Reads the task again, and reports whether the page now says what happened. */
  onConflict: () => Promise<boolean>;
}

/** The form of a task, with a button for each action. */
export function Decision({ task, blank, form, computed, firstComment, revision, onConflict }: Props) {
  const [comment, setComment] = useState(firstComment);
  const [saved, setSaved] = useState(() => JSON.stringify(draftOf(task)));
  const typed = { edits: form.edits, comment };
  const unsaved = JSON.stringify(typed) !== saved;
  const open = revision !== undefined;
  useUnsent(task, typed, unsaved && open);

  const explain = async (error: unknown, title: string) => {
    const overtaken = ["CONFLICT", "FORBIDDEN", "NOT_FOUND"].includes(codeOf(error) ?? "");
    if (!form.refuse(error) && !(overtaken && (await onConflict()))) notifyFailure(error, title);
  };

  const act = useMutation({
    mutationFn: async (action: Action) => {
      const data = await form.prepare({ action: action.name, confirmed: action.require });
      if (!data) return;
      // An action starts from the draft, so a drafted field that is hidden by now gets its own value back.
      const drafted = blank.fields.filter(({ name, definition }) => Object.hasOwn(draftOf(task).edits, name) && definition.visible);
      const restored = Object.fromEntries(drafted.map(({ name, value }) => [name, value]));
      await api.request(Act, { id: task.id, action: action.name, data: { ...restored, ...data }, comment: comment.trim(), revision });
      forgetTyped(task);
      notifyDone(`${labelOf(action)}: done for ${task._folio}.`);
      navigate(inboxHref());
    },
    onError: (error, action) => explain(error, `${labelOf(action)} was not done`),
  });

  const save = useMutation({
    mutationFn: async () => {
      const data = form.prepareDraft();
      if (!data) return;
      await api.request(SaveDraft, { id: task.id, data, comment });
      setSaved(JSON.stringify(typed));
      notifyDone("Your draft is saved. The task is yours until you finish or release it.");
    },
    onError: (error) => explain(error, "The draft was not saved"),
  });

  // Someone who chose an action in the inbox is shown what it still needs.
  const actions = blank.clientEvent?.actions ?? [];
  const wishedName = useUrlParams().get("action");
  const wished = actions.find(({ name }) => name === wishedName);
  const markNeeds = useEffectEvent(() => {
    if (wished) form.prepare({ action: wished.name, confirmed: wished.require }).catch(notifyFailure);
  });
  useEffect(() => markNeeds(), []);

  if (!open && Object.keys(form.edits).length === 0 && !comment) return null;
  const busy = act.isPending || save.isPending || form.uploading;
  return (
    <Section title={open ? "Your response" : "What you typed"}>
      <Stack>
        <FormFields form={form} computed={computed} />
        <Textarea
          label="Comment"
          placeholder="Optional. Everyone who follows this request can read it."
          autosize
          minRows={2}
          maxRows={10}
          value={comment}
          onChange={({ currentTarget }) => setComment(currentTarget.value)}
        />
        {open && (
          <Group gap="xs" className={classes.actions}>
            {actions.map((action) => (
              <Button
                key={action.name}
                variant={action === (wished ?? actions[0]) ? "filled" : "default"}
                loading={act.isPending && act.variables.name === action.name}
                disabled={form.uploading}
                onClick={() => busy || act.mutate(action)}
              >
                {labelOf(action)}
              </Button>
            ))}
            <Button variant="subtle" color="gray" ml="auto" loading={save.isPending} onClick={() => busy || save.mutate()}>
              Save draft
            </Button>
          </Group>
        )}
      </Stack>
    </Section>
  );
}

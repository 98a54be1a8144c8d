import { Button, Group, Menu, Select, Text, Textarea } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { ApiError, messageAtField, messageOf } from "../api/errors";
import { isUnreadable, mustBeFilled } from "../form/typed";
import { TypedInput } from "../form/TypedInput";
import { labelOf } from "../locale/words";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone, notifyFailure } from "../ui/notify";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { inboxHref } from "./actions";
import { type Answers, type Operation, operations } from "./operationList";
import type { Work } from "./task";

/** The menu of what else can be done with a task. */
export function Operations({ work, refresh }: { work: Work; refresh: () => unknown }) {
  const [asking, setAsking] = useState<Operation>();
  const run = async (operation: Operation, answers: Partial<Answers> = {}) => {
    await operation.run({ id: work.task.id, to: "", at: null, comment: "", ...answers });
    notifyDone(operation.done);
    setAsking(undefined);
    if (operation.leaves) navigate(inboxHref());
    else refresh();
  };
  const offered = work.form.operations.flatMap((name) => operations[name] ?? []);
  if (offered.length === 0) return null;
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" aria-label="More for this task" rightSection={<IconChevronDown size={15} aria-hidden />}>
            More
          </Button>
        </Menu.Target>
        <Menu.Dropdown miw={180}>
          {offered.map((operation) => (
            <Menu.Item
              key={operation.label}
              onClick={() => (operation.dialog ? setAsking(operation) : void run(operation).catch(notifyFailure))}
            >
              {operation.label}
              {operation.dialog && "…"}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {asking?.dialog && (
        <Dialog
          label={asking.label}
          {...asking.dialog}
          work={work}
          run={(answers) => run(asking, answers)}
          close={() => setAsking(undefined)}
        />
      )}
    </>
  );
}

function morningIn(days: number): string {
  const at = new Date();
  at.setDate(at.getDate() + days);
  at.setHours(9, 0, 0, 0);
  return at.toISOString();
}

interface DialogProps extends NonNullable<Operation["dialog"]> {
  label: string;
  work: Work;
  run: (answers: Partial<Answers>) => Promise<void>;
  close: () => void;
}

function Dialog({ label, says, asks, field, comment: asksComment, work, run, close }: DialogProps) {
  const { sendBackTo } = work.form;
  const [value, setValue] = useState<unknown>(() => (asks === "moment" ? morningIn(1) : asks === "activity" ? sendBackTo[0]?.name : null));
  const [comment, setComment] = useState("");
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: async () => {
      if (isUnreadable(value)) throw new Error(value._problem);
      if (!value && asks !== "moment") throw new Error(mustBeFilled);
      await run({ to: value as string, at: value as string | null, comment: comment.trim() });
    },
  });
  const input = {
    label: field,
    error: error && (error instanceof ApiError ? messageAtField(error) : messageOf(error)),
    value: value as string | null,
    onChange: (next: unknown) => {
      setValue(next);
      reset();
    },
  };
  return (
    <FormDialog title={label} confirm={label} pending={isPending} onSubmit={mutate} onClose={close}>
      <Text size="sm" c="dimmed">
        {says}
      </Text>
      {asks === "moment" ? (
        <div>
          <TypedInput {...input} type="DateTime" />
          <Group gap={6} mt={8}>
            {Object.entries({ Tomorrow: 1, "In 3 days": 3, "In a week": 7 }).map(([name, days]) => (
              <Button key={name} variant="default" size="xs" onClick={() => input.onChange(morningIn(days))}>
                {name}
              </Button>
            ))}
          </Group>
        </div>
      ) : asks === "activity" ? (
        <Select
          {...input}
          allowDeselect={false}
          data={sendBackTo.map((activity) => ({ value: activity.name, label: labelOf(activity) }))}
        />
      ) : (
        <PrincipalPicker {...input} groups={asks === "principal"} data-autofocus />
      )}
      {asksComment && (
        <Textarea
          label="Comment"
          placeholder="Optional"
          rows={2}
          value={comment}
          onChange={({ currentTarget }) => setComment(currentTarget.value)}
        />
      )}
    </FormDialog>
  );
}

import { useWindowEvent } from "@mantine/hooks";
import { useEffect } from "react";
import type { Members } from "../form/typed";
import type { Task } from "./task";

export interface Typed {
  edits: Members;
  comment: string;
}

/** What was typed into tasks in this window, so that a look at another page loses nothing. */
const unsent = new Map<string, Typed>();

export function draftOf(task: Task): Typed {
  const draft = task._draft as { data: Members; comment: string } | null;
  return { edits: draft?.data ?? {}, comment: draft?.comment ?? "" };
}

export const typedInto = (task: Task): Typed => unsent.get(task.id) ?? draftOf(task);

export const forgetTyped = (task: Task) => unsent.delete(task.id);

/** Keeps what is typed and not saved, and asks before the window is closed on it. */
export function useUnsent({ id }: Task, { edits, comment }: Typed, unsaved: boolean) {
  useEffect(() => {
    if (unsaved) unsent.set(id, { edits, comment });
    else unsent.delete(id);
  }, [id, edits, comment, unsaved]);
  useWindowEvent("beforeunload", (event) => {
    if (unsaved) event.preventDefault();
  });
}

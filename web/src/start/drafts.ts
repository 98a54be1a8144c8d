import { useDebouncedCallback, useWindowEvent } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import { api } from "../api/client";
import { messageOf } from "../api/errors";
import type { BlankForm } from "../form/documents";
import { isUnreadable, type Members } from "../form/typed";
import { graphql } from "../gql";

export const Drafts = graphql(`
  query Drafts {
    routeslipStartDrafts {
      process
      savedAt
    }
  }
`);

export const DraftOf = graphql(`
  query DraftOf($process: String!) {
    routeslipStartDrafts(process: $process) {
      data
      savedAt
    }
  }
`);

const SaveStartDraft = graphql(`
  mutation SaveStartDraft($process: String!, $data: JSON) {
    routeslipStartDraftSave(process: $process, data: $data) {
      savedAt
    }
  }
`);

/** Those of some values that a start form has an input for. */
export function inputsAmong(values: unknown, blank: BlankForm): Members {
  const given = Object.entries(values ?? {}) as [string, unknown][];
  const fits = (name: string, value: unknown) =>
    blank.fields.some(
      (field) => field.name === name && field.editable && (!field.definition.list || Array.isArray(value) || isUnreadable(value)),
    );
  return Object.fromEntries(given.filter(([name, value]) => fits(name, value)));
}

/** Saves run one after the other, so that the last is the one that stays. */
let saves: Promise<unknown> = Promise.resolve();

export const savesEnded = () => saves;

function store(process: string, data: Members | null) {
  const saved = saves.then(() => api.request(SaveStartDraft, { process, data }));
  saves = saved.catch(() => undefined);
  return saved;
}

/** Saves what is typed, a moment after each change. */
export function useDraft(process: string, edits: Members, onSaved: () => void) {
  const [first] = useState(edits);
  const [last, setLast] = useState<{ edits: Members; problem?: string }>({ edits });
  const ended = useRef(false);
  const save = useDebouncedCallback(
    (typed: Members) => {
      if (ended.current) return;
      store(process, typed).then(
        () => {
          setLast({ edits: typed });
          onSaved();
        },
        (error: unknown) => setLast({ edits: typed, problem: messageOf(error) }),
      );
    },
    { delay: 600, flushOnUnmount: true },
  );
  useEffect(() => {
    if (edits !== first) save(edits);
  }, [edits, first, save]);
  useWindowEvent("online", () => last.problem && save(edits));
  useWindowEvent("beforeunload", (event) => {
    if (ended.current || (last.edits === edits && !last.problem)) return;
    save.flush();
    event.preventDefault();
  });

  return {
    touched: edits !== first,
    status: last.problem
      ? `The draft is not saved. ${last.problem}`
      : edits === first
        ? ""
        : last.edits === edits
          ? "Draft saved"
          : "Saving…",
    /** Removes the draft, and saves no more. */
    discard: async () => {
      ended.current = true;
      await store(process, null).catch((error: unknown) => {
        ended.current = false;
        throw error;
      });
    },
  };
}

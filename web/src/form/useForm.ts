import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useIsMutating, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { api } from "../api/client";
import { ApiError, messageAtField } from "../api/errors";
import type { Field } from "../api/processes";
import { formatDate } from "../locale/dates";
import { formatNumber } from "../locale/numbers";
import { type BlankForm, Preview, type Target } from "./documents";
import type { Marks } from "./FieldInput";
import { uploading } from "./FilesInput";
import { blankOf, type Members, mustBeFilled, plainProblems, toInput } from "./typed";

export interface FormField {
  /** Its `required` follows the rules. */
  field: Field;
  value: unknown;
  editable: boolean;
  deferred: boolean;
}

interface Problem {
  field?: string | null;
  message: string;
}

/** The server's words for a problem, with its bounds as the user would type them. */
function wordsFor(problem: Problem): string {
  const text = messageAtField(problem);
  if (text.startsWith("Is required")) return mustBeFilled;
  return text.replace(/^(Must be at (?:least|most) )(?:(\d{4}-\d\d-\d\d)|(-?[\d.]+))\.$/, (_, start: string, day?: string, number = "") =>
    day ? `Must be ${formatDate(day)} or ${start.includes("least") ? "later" : "earlier"}.` : `${start}${formatNumber(number as string)}.`,
  );
}

const topOf = (path: string) => /^\w*/.exec(path)?.[0] ?? "";
const isWithin = (path: string, outer: string) => path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

let pressing = false;
addEventListener("mousedown", () => (pressing = true), true);
addEventListener("mouseup", () => (pressing = false), true);

function focusFirstProblem() {
  const marked = document.querySelector<HTMLElement>("[aria-invalid=true], [data-invalid], [data-problems]");
  (marked?.querySelector<HTMLElement>("input:not([hidden], [type=file]), textarea, button") ?? marked)?.focus({ preventScroll: true });
  marked?.scrollIntoView({ block: "center" });
}

/**
 * Holds what is typed over a form's own values, and asks the server what its rules make of that.
 * While it is not `live` it asks nothing, and keeps the last answer.
 */
export function useForm(target: Target, blank: BlankForm, { initial = {}, live = true }: { initial?: Members; live?: boolean } = {}) {
  const [edits, setEdits] = useState(initial);
  const [visited, setVisited] = useState<ReadonlySet<string>>(new Set());
  /** The last attempt to send: after one, every problem shows. */
  const [attempt, setAttempt] = useState<{ action?: string; refusals?: Problem[] }>();
  const starts = "process" in target;

  const data = useMemo(() => {
    const given = blank.fields.flatMap(({ name, editable, definition, value }) => {
      const typed = Object.hasOwn(edits, name)
        ? edits[name]
        : value === null && definition.visible
          ? (blankOf(definition) ?? undefined)
          : undefined;
      return editable && typed !== undefined ? [[name, toInput(definition, typed)] as const] : [];
    });
    return Object.fromEntries(given);
  }, [blank, edits]);

  const [asked] = useDebouncedValue(data, 200);
  const variables = { ...target, data: asked, action: attempt?.action };
  const { data: answer } = useQuery({
    queryKey: ["preview", variables, blank.revision],
    queryFn: async ({ signal }) => ({ asked, ...(await api.request(Preview, variables, { signal, exact: true })) }),
    structuralSharing: false,
    enabled: live && blank.fields.some(({ editable }) => editable),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const preview = answer?.routeslipForm;

  const judged = new Map(preview?.fields.map((field) => [field.name, field]));
  const fields = blank.fields.flatMap((own): FormField[] => {
    const { hidden, required, deferred } = judged.get(own.name) ?? own;
    const derived = !!own.definition.computed || starts ? judged.get(own.name) : undefined;
    const value = own.editable && Object.hasOwn(edits, own.name) ? edits[own.name] : derived ? derived.derived : own.value;
    const field = { ...own.definition, required };
    return hidden ? [] : [{ field, value: value ?? (own.editable ? blankOf(own.definition) : null), editable: own.editable, deferred }];
  });

  // Where a value is not the user's to see, or a rule has yet to give it, an empty box lacks nothing.
  const plain = fields
    .filter(({ field, editable, deferred }) => editable && (Object.hasOwn(edits, field.name) || (field.visible && !deferred)))
    .flatMap(({ field, value }) => plainProblems(field, value));
  const faulty = new Set(plain.map(([path]) => topOf(path)));
  const current = ({ field }: Problem) => JSON.stringify(answer?.asked[topOf(field ?? "")]) === JSON.stringify(data[topOf(field ?? "")]);
  const told = [...(attempt?.refusals ?? []), ...(preview?.problems.filter(current) ?? [])].filter(
    ({ field }) => !faulty.has(topOf(field ?? "")),
  );
  // An action's required value may be one that is there already, which sending confirms.
  const unconfirmed = ({ field, message }: Problem) =>
    /: is required for /.test(message) && fields.some((one) => one.field.name === field && toInput(one.field, one.value) !== null);
  const problems = [
    ...plain,
    ...told.filter((problem) => !unconfirmed(problem)).map((problem) => [problem.field ?? "", wordsFor(problem)] as const),
  ];
  const shown = problems.filter(([path, message]) => attempt ?? (visited.has(path) && message !== mustBeFilled));
  const hasInput = (path: string) => fields.some(({ field, editable }) => editable && field.name === topOf(path));

  const marks: Marks = {
    problemAt: (path, within) => shown.find(([at]) => at === path || (within && isWithin(at, path)))?.[1],
    visit: (path, left) => {
      const note = () =>
        setVisited((before) =>
          before.has(path) === left ? before : new Set(left ? [...before, path] : [...before].filter((at) => at !== path)),
        );
      // A message that appeared in the middle of a click would move its target away.
      if (left && pressing) addEventListener("click", note, { once: true });
      else note();
    },
  };

  useEffect(() => {
    if (attempt?.refusals) focusFirstProblem();
  }, [attempt]);

  const uploads = useIsMutating({ mutationKey: uploading });
  const refuseWith = (refusals: Problem[], action?: string) => {
    setAttempt({ action, refusals });
  };

  return {
    fields,
    marks,
    edits,
    /** The problems that have no input to stand at, with their fields' names. */
    otherProblems: [...new Map(shown.filter(([path]) => !hasInput(path)).map((problem) => [problem.join(), problem])).values()],
    uploading: uploads > 0,

    set: (name: string, value: unknown) => {
      setEdits((before) => ({ ...before, [name]: value }));
      setAttempt((before) => before && { action: before.action });
    },

    /** The data to send, or undefined once what is wrong with it has been marked. `confirmed` names fields to send even if unchanged. */
    async prepare({ action, confirmed = [] }: { action?: string; confirmed?: string[] } = {}): Promise<Members | undefined> {
      const present = fields.filter(({ field, editable }) => editable && confirmed.includes(field.name));
      const all = { ...Object.fromEntries(present.map(({ field, value }) => [field.name, toInput(field, value)])), ...data };
      const { routeslipForm: verdict } = await api.request(Preview, { ...target, data: all, action });
      const hidden = new Set(verdict?.fields.filter((field) => field.hidden).map(({ name }) => name));
      const unreadable = plain.some(([path, message]) => message !== mustBeFilled && !hidden.has(topOf(path)));
      // A task that has gone refuses every field. Sending says why.
      const refusals = verdict?.problems.filter(({ message }) => !message.endsWith("cannot be set in this form")) ?? [];
      if (!unreadable && refusals.length === 0) return Object.fromEntries(Object.entries(all).filter(([name]) => !hidden.has(name)));
      refuseWith(refusals, action);
    },

    /** The data for a draft, which may lack what is required. */
    prepareDraft(): Members | undefined {
      if (plain.every(([, message]) => message === mustBeFilled)) return data;
      refuseWith([]);
    },

    /** Marks an error at its field, and reports whether it was about the input. */
    refuse(error: unknown): boolean {
      const about = error instanceof ApiError && (error.code === "BAD_USER_INPUT" || hasInput(error.field ?? ""));
      if (about) refuseWith([{ field: error.field, message: error.message }], attempt?.action);
      return about;
    },
  };
}

export type Form = ReturnType<typeof useForm>;

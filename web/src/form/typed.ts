// What a form holds while it is being filled in: values as the API gives them, numbers as their digits, and text that cannot be read yet.

import { digitsOf, parseExact } from "../api/json";
import type { Field } from "../api/processes";
import { datePattern, parseDate, parseDateTime, typedDate, typedDateTime } from "../locale/dates";
import { formatNumber, parseNumber } from "../locale/numbers";
import { isEmpty, itemOf } from "../values/text";

export type Members = Record<string, unknown>;

/** No datafield's name begins with an underscore. */
export interface Unreadable {
  _typed: string;
  _problem: string;
}

export const isUnreadable = (value: unknown): value is Unreadable => typeof value === "object" && value !== null && "_problem" in value;

interface Notation {
  write: (value: unknown) => string;
  /** Gives undefined for text that it cannot read. */
  read: (text: string) => unknown;
  problem: string;
  placeholder?: string;
}

const fraction: Notation = {
  write: (value) => formatNumber(digitsOf(value)),
  read: (text) => parseNumber(text),
  problem: `Type a number, such as ${formatNumber("1234.56")}.`,
};

const whole: Notation = {
  write: (value) => formatNumber(digitsOf(value), { grouped: false }),
  read: (text) => parseNumber(text)?.match(/^-?\d+$/)?.[0],
  problem: "Type a whole number.",
};

/** How the types that are not plain text are typed. */
export const notations: Record<string, Notation | undefined> = {
  Int: whole,
  Long: whole,
  Decimal: fraction,
  Float: fraction,
  Date: {
    write: (value) => typedDate(value as string),
    read: (text) => parseDate(text),
    problem: `Type a date, such as ${typedDate("2027-01-31")}.`,
    placeholder: datePattern(),
  },
  DateTime: {
    write: (value) => typedDateTime(value as string),
    read: (text) => parseDateTime(text),
    problem: `Type a date and a time, such as ${typedDateTime("2027-01-31T14:30")}.`,
    placeholder: `${datePattern()} hh:mm`,
  },
  JSON: {
    placeholder: "JSON",
    write: (value) => JSON.stringify(value, null, 2),
    read: (text) => {
      try {
        return parseExact(text);
      } catch {
        return undefined;
      }
    },
    problem: 'Type valid JSON, such as {"size": 3}.',
  },
};

export function readTyped(notation: Notation, text: string): unknown {
  const value = text.trim() === "" ? null : notation.read(text);
  return value === undefined ? ({ _typed: text, _problem: notation.problem } satisfies Unreadable) : value;
}

export const writeTyped = (notation: Notation, value: unknown) =>
  isUnreadable(value) ? value._typed : isEmpty(value) ? "" : notation.write(value);

/** A value as the API takes it. What is unreadable stays so, and the server refuses it. */
export function toInput(field: Field, value: unknown): unknown {
  if (field.type === "JSON" && !field.list) return value ?? null;
  if (value === null || value === undefined || (typeof value === "string" && value.trim() === "")) return null;
  if (isUnreadable(value)) return value;
  if (field.list && Array.isArray(value)) return value.map((item) => toInput(itemOf(field), item));
  if (field.type === "Int" || field.type === "Float") return Number(digitsOf(value));
  if (!field.fields) return value;
  const members = field.fields.map((member) => [member.name, toInput(member, (value as Members)[member.name] ?? blankOf(member))] as const);
  return Object.fromEntries(members);
}

/** What a field that nobody has touched holds: a box that must have an answer is simply not ticked. */
export const blankOf = (field: Field): unknown => (field.type === "Boolean" && field.required && !field.list ? false : null);

/** A new item of a list, or a new Object. */
export const newItem = (field: Field): unknown =>
  field.fields
    ? Object.fromEntries(field.fields.map((member) => [member.name, member.default ?? blankOf(member)]))
    : blankOf({ ...itemOf(field), required: true });

export const mustBeFilled = "Fill this in.";

/** The problems that need no rule to see, by path. The server tells of only one in each field. */
export function plainProblems(field: Field, value: unknown, path = field.name): [string, string][] {
  if (isUnreadable(value)) return [[path, value._problem]];
  if (toInput(field, value ?? blankOf(field)) === null) return field.required ? [[path, mustBeFilled]] : [];
  if (field.list && Array.isArray(value)) {
    return value.flatMap((item, i) => plainProblems({ ...itemOf(field), required: true }, item, `${path}[${String(i)}]`));
  }
  return (field.fields ?? []).flatMap((member) => plainProblems(member, (value as Members)[member.name], `${path}.${member.name}`));
}

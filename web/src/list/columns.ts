import type { ReactNode } from "react";
import type { Field, Process } from "../api/processes";
import { labelOf } from "../locale/words";
import { isScalar, selectionOf } from "../values/text";

export interface Column<Row = never> {
  /** The path of its value, such as `amount` or `_instance._originator`. It names the column in the address too. */
  key: string;
  label: string;
  field: Field;
  /** Whether it is shown until the user chooses. */
  usual: boolean;
  /** Its least width in rem, and its share of the room that is left. */
  width?: [least: number, share: number];
  /** By default a cell shows the value as text. */
  cell?: (row: Row) => ReactNode;
}

/** A column for a built-in property. */
export function builtIn<Row>(
  key: string,
  label: string,
  type: string,
  more: Partial<Column<Row>> & { values?: string[] } = {},
): Column<Row> {
  return { key, label, usual: true, field: { name: key.split(".").at(-1) ?? key, type, list: false, values: more.values }, ...more };
}

const usualDataColumns = 4;

/** A column for each datafield that the user may see, and for each member of an Object. */
export function dataColumns(process: Process | undefined): Column<unknown>[] {
  const columnsOf = (field: Field, above?: Column<unknown>): Column<unknown>[] => {
    const column = above
      ? { key: `${above.key}.${field.name}`, label: `${above.label}: ${labelOf(field)}`, field, usual: false }
      : { key: field.name, label: labelOf(field), field, usual: false };
    if (field.type === "JSON" || field.type === "XML") return [];
    return field.type === "Object" && !field.list ? (field.fields ?? []).flatMap((member) => columnsOf(member, column)) : [column];
  };
  const columns = (process?.fields ?? []).filter((field) => field.visible && !field.onDemand).flatMap((field) => columnsOf(field));
  const rank = ({ field }: Column<unknown>) => (field.indexed || field.type === "Decimal" ? 0 : 1);
  const usual = columns.filter(({ field }) => isScalar(field)).sort((a, b) => rank(a) - rank(b));
  return columns.map((column) => ({ ...column, usual: usual.slice(0, usualDataColumns).includes(column) }));
}

export const valueAt = (row: unknown, key: string): unknown =>
  key.split(".").reduce((value, name) => (value as Record<string, unknown> | null | undefined)?.[name], row);

/** `nest("a.b", 1)` is `{ a: { b: 1 } }`. */
export const nest = (key: string, value: unknown) => key.split(".").reduceRight((inner, name) => ({ [name]: inner }), value) as object;

/** What a query selects for the columns. */
export function selectionFor(columns: Column[]): string {
  const within = (inner: string, name: string) => `${name} { ${inner} }`;
  return columns.map(({ key, field }) => key.split(".").slice(0, -1).reduceRight(within, selectionOf(field))).join(" ");
}

// The rows of the tables that datafields reference.

import { useQuery } from "@tanstack/react-query";
import { api, built } from "../api/client";
import { digitsOf } from "../api/json";
import { type Field, rootOf } from "../api/processes";
import { isEmpty, isScalar, valueText } from "../values/text";
import { type Members, toInput } from "./typed";

export type Reference = NonNullable<Field["references"]>;

export const keyColumns = ({ key, columns }: Reference): Field[] => key.flatMap((name) => columns.filter((column) => column.name === name));

/** The columns by which a person knows a row: texts first, and of those the names. */
export function titleColumns({ key, columns }: Reference): Field[] {
  const rank = ({ name, type }: Field) => (type !== "String" ? 3 : /name|title/i.test(name) ? 0 : /Id$/.test(name) ? 2 : 1);
  const others = columns.filter((column) => column.visible && isScalar(column) && !key.includes(column.name));
  return others.sort((a, b) => rank(a) - rank(b)).slice(0, 2);
}

export function rowText(reference: Reference, row: Members): string {
  const texts = [...keyColumns(reference), ...titleColumns(reference)].map((column) =>
    valueText({ ...column, type: column.type === "Enum" ? "String" : column.type }, row[column.name]),
  );
  return texts.filter(Boolean).join(" · ");
}

/** The key that a field's value holds, as a row, or undefined. */
export function keyOf(field: Field, reference: Reference, value: unknown): Members | undefined {
  const key = field.fields ? (value as Members | null) : { [reference.key[0] ?? ""]: value };
  return key && reference.key.every((name) => !isEmpty(key[name]))
    ? Object.fromEntries(reference.key.map((name) => [name, key[name]]))
    : undefined;
}

/** The value that a field gets for a row. */
export function valueFor(field: Field, reference: Reference, row: Members): unknown {
  const parts = reference.key.map((name) => [name, digitsOf(row[name])] as const);
  return field.fields ? Object.fromEntries(parts) : parts[0]?.[1];
}

export function rowsQuery(reference: Reference, where: object | undefined) {
  const selection = [...keyColumns(reference), ...titleColumns(reference)].map(({ name }) => name).join(" ");
  const query = `query($where: ${reference.object}Filter) { rows: ${rootOf(reference.object)}List(where: $where, first: 20) { nodes { ${selection} } } }`;
  return api.query(built<{ rows: { nodes: Members[] } }>(query), { where });
}

/** Finds text in a row's title, or its key. */
export function searchFor(reference: Reference, text: string): object | undefined {
  const conditions = [...keyColumns(reference), ...titleColumns(reference)].flatMap((column): object[] => {
    if (column.type === "String") return [{ [column.name]: { contains: text } }];
    return ["Int", "Long"].includes(column.type) && /^\d{1,9}$/.test(text) ? [{ [column.name]: { eq: toInput(column, text) } }] : [];
  });
  return text ? { _or: conditions } : undefined;
}

/** The row that a value references, as text. It is the key alone if the user may not see that row. */
export function useRowText(field: Field, reference: Reference, value: unknown): string {
  const key = keyOf(field, reference, value);
  const where = Object.fromEntries(keyColumns(reference).map((column) => [column.name, { eq: toInput(column, key?.[column.name]) }]));
  const { data } = useQuery({ ...rowsQuery(reference, where), enabled: !!key && reference.listed, staleTime: 60_000 });
  return key ? rowText(reference, data?.rows.nodes[0] ?? key) : "";
}

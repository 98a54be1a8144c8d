import type { Field } from "../api/processes";
import { formatDate, parseDate, startOfDay } from "../locale/dates";
import { isNumeric, isScalar, valueText } from "../values/text";
import { type Column, nest } from "./columns";

export type Operator = "contains" | "in" | "eq" | "gte" | "lte";

/** The conditions on one column. Values are as the address has them; a moment is bounded by days. */
export interface Filter {
  column: Column;
  conditions: Partial<Record<Operator, string[]>>;
}

export const isTemporal = (field: Field) => field.type === "Date" || field.type === "DateTime";

export function operatorsFor(field: Field): Operator[] {
  if (!isScalar(field)) return [];
  if (isNumeric(field) || isTemporal(field)) return ["gte", "lte"];
  return [field.type === "Enum" ? "in" : field.type === "String" ? "contains" : "eq"];
}

function fits(field: Field, text: string): boolean {
  if (isTemporal(field)) return parseDate(text) === text;
  if (field.type === "Int" || field.type === "Long") return /^-?\d+$/.test(text);
  if (isNumeric(field)) return /^-?\d+(\.\d+)?$/.test(text);
  if (field.type === "Boolean") return text === "true" || text === "false";
  return field.values?.includes(text) ?? text !== "";
}

/** Reads parameters such as `amount.gte=100`. One that does not fit its column is left out. */
export function filtersIn(params: URLSearchParams, columns: Column[]): Filter[] {
  return columns.flatMap((column) => {
    const given = operatorsFor(column.field)
      .map((operator) => [operator, params.getAll(`${column.key}.${operator}`).filter((text) => fits(column.field, text))] as const)
      .filter(([, values]) => values.length > 0);
    return given.length > 0 ? [{ column, conditions: Object.fromEntries(given) }] : [];
  });
}

/** The parameters that set a column's conditions, and remove its others. */
export const paramsFor = ({ column, conditions }: Filter) =>
  Object.fromEntries(operatorsFor(column.field).map((operator) => [`${column.key}.${operator}`, conditions[operator]]));

function conditionOf(field: Field, operator: string, values: string[]): object {
  const [text = ""] = values;
  if (operator === "in") return { in: values };
  if (field.type === "DateTime") return operator === "gte" ? { gte: startOfDay(text) } : { lt: startOfDay(text, 1) };
  if (field.type === "Boolean") return { eq: text === "true" };
  return { [operator]: field.type === "Int" || field.type === "Float" ? Number(text) : text };
}

/** The conditions for an `_and`. A search looks in the text of the columns that are shown. */
export function whereOf({ filters, search, shown }: { filters: Filter[]; search: string; shown: Column[] }): object[] {
  const all = filters.flatMap(({ column, conditions }) =>
    Object.entries(conditions).map(([operator, values]) => nest(column.key, conditionOf(column.field, operator, values))),
  );
  const texts = shown.filter(({ key, field }) => field.type === "String" && !field.list && (key === "_folio" || !key.startsWith("_")));
  return search ? [...all, { _or: texts.map(({ key }) => nest(key, { contains: search })) }] : all;
}

/** Such as "100 to 250". */
export function describe({ column: { field }, conditions }: Filter): string {
  const show = (text: string) =>
    isTemporal(field) ? formatDate(text) : valueText(field, field.type === "Boolean" ? text === "true" : text);
  const [from, to] = [conditions.gte?.[0], conditions.lte?.[0]];
  if (from && to) return from === to ? show(from) : `${show(from)} to ${show(to)}`;
  if (from) return `from ${show(from)}`;
  return to ? `up to ${show(to)}` : Object.values(conditions).flat().map(show).join(", ");
}

import { digitsOf } from "../api/json";
import type { Field } from "../api/processes";
import { formatDate, formatDateTime } from "../locale/dates";
import { formatNumber } from "../locale/numbers";
import { humanize, labelOf } from "../locale/words";

export interface StoredFile {
  id: string;
  name: string;
  size: number | string;
}

export const isNumeric = (field: Field) => ["Int", "Long", "Decimal", "Float"].includes(field.type);

/** Whether it has one value, by which a list can be sorted. */
export const isScalar = (field: Field) => !field.list && !["Object", "File", "JSON", "XML"].includes(field.type);

export const isEmpty = (value: unknown) => value === null || value === undefined || value === "" || (Array.isArray(value) && !value.length);

export const itemOf = (field: Field): Field => ({ ...field, list: false });

/** A whole number may be an order's number or a year, so only amounts have their digits in groups. */
export const isGrouped = (field: Field) => field.type === "Decimal" || field.type === "Float";

/** What a typed query selects of a field. */
export function selectionOf(field: Field): string {
  if (field.type === "User") return `${field.name} { id name }`;
  if (field.type === "File") return `${field.name} { id name size }`;
  return field.type === "Object" ? `${field.name} { ${field.fields?.map(selectionOf).join(" ") ?? "__typename"} }` : field.name;
}

/** Any value as one line of text. */
export function valueText(field: Field, value: unknown): string {
  if (isEmpty(value)) return "";
  if (field.list) return (value as unknown[]).map((item) => valueText(itemOf(field), item)).join(field.type === "Object" ? "; " : ", ");
  if (isNumeric(field)) return formatNumber(digitsOf(value), { grouped: isGrouped(field) });
  switch (field.type) {
    case "Boolean":
      return value ? "Yes" : "No";
    case "Date":
      return formatDate(value as string);
    case "DateTime":
      return formatDateTime(value as string);
    case "Enum":
      return humanize(value as string);
    case "User":
    case "File":
      return typeof value === "string" ? value : (value as { name: string }).name;
    case "Object": {
      const members = value as Record<string, unknown>;
      const filled = field.fields?.filter((member) => !isEmpty(members[member.name]));
      return filled?.map((member) => `${labelOf(member)}: ${valueText(member, members[member.name])}`).join(", ") ?? JSON.stringify(value);
    }
    default:
      return field.type === "JSON" ? JSON.stringify(value) : (value as string);
  }
}

import { formatNumber } from "./numbers";

/** Makes words of a name: `orderId` gives "Order ID", and `PRE_APPROVER` "Pre approver". */
export function humanize(name: string): string {
  const spaced = name.replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$3 $2").replace(/[_\s]+/g, " ");
  const shouting = name === name.toUpperCase();
  if (shouting && name.length <= 3 && !/^(NEW|OLD|LOW|YES|NO|ALL|BUS|CAR|AIR|RED|OFF|ON)$/.test(name)) return name;
  const words = spaced
    .trim()
    .split(" ")
    .map((word) =>
      /^(id|url|vat|iban)$/i.test(word) || (!shouting && /^[A-Z\d]{2,}$/.test(word)) ? word.toUpperCase() : word.toLowerCase(),
    )
    .join(" ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** What people call a process, an activity, a field or an action. */
export const labelOf = (named: { name: string; label?: string | null }) => named.label ?? humanize(named.name);

export const count = (n: number, one: string, many = `${one}s`) => `${formatNumber(n)} ${n === 1 ? one : many}`;

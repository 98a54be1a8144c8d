// Days and moments as the user's locale writes them. A day is "2027-01-31" and has no zone; a moment is shown in the user's.

import { plainDigits, userLocale } from "./numbers";

const format = (options: Intl.DateTimeFormatOptions, locale = userLocale) =>
  new Intl.DateTimeFormat(locale, { calendar: "gregory", ...options });

const dayFormat = format({ dateStyle: "medium", timeZone: "UTC" });
const momentFormat = format({ dateStyle: "medium", timeStyle: "short" });
// It stands within English sentences.
const relativeFormat = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const formatDate = (day: string) => dayFormat.format(new Date(day));
export const formatDateTime = (moment: string) => momentFormat.format(new Date(moment));

const units = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;

/** "3 hours ago" or "in 2 days". */
export function formatRelative(moment: string, now = Date.now()): string {
  const seconds = (Date.parse(moment) - now) / 1000;
  // Up to two days it counts hours, since "tomorrow" could be the wrong day.
  const [unit, length] = units.find(([name, length]) => Math.abs(seconds) >= length * (name === "minute" || name === "hour" ? 1 : 2)) ?? [];
  return unit ? relativeFormat.format(Math.round(seconds / length), unit) : "just now";
}

const typedFormat = (locale: string) => format({ year: "numeric", month: "2-digit", day: "2-digit", timeZone: "UTC" }, locale);

/** A day as it is typed. */
export const typedDate = (day: string, locale = userLocale) =>
  typedFormat(locale)
    .formatToParts(new Date(day))
    .map(({ type, value }) => (type === "year" ? value.padStart(4, "0") : value))
    .join("");

/** Such as "dd.mm.yyyy". */
export function datePattern(locale = userLocale): string {
  const names: Record<string, string> = { year: "yyyy", month: "mm", day: "dd" };
  return typedFormat(locale)
    .formatToParts(0)
    .map(({ type, value }) => names[type] ?? value)
    .join("");
}

const pad = (n: number, length = 2) => String(n).padStart(length, "0");

/** Reads a day in the locale's order, or in that of ISO 8601. A year has four digits, since two could mean any century. */
export function parseDate(text: string, locale = userLocale): string | undefined {
  const numbers = /^(\d+)[-./\s]+(\d+)[-./\s]+(\d+)\D{0,4}$/.exec(plainDigits(text, locale))?.slice(1);
  if (!numbers) return undefined;
  const own = datePattern(locale).match(/yyyy|mm|dd/g) ?? [];
  const iso = /^\s*\d{4}-/.test(text) || (numbers[0]?.length === 4 && own[0] !== "yyyy");
  const order: string[] = iso ? ["yyyy", "mm", "dd"] : own;
  const [year, month, day] = ["yyyy", "mm", "dd"].map((part) => numbers[order.indexOf(part)]);
  if (year?.length !== 4) return undefined;
  const written = `${year}-${pad(Number(month))}-${pad(Number(day))}`;
  const date = new Date(written);
  return !isNaN(date.getTime()) && date.toISOString().startsWith(written) ? written : undefined;
}

/** The day and the time of day that a moment has in the user's zone. */
export function localParts(moment: string | number): { day: string; time: string } {
  const at = new Date(moment);
  return {
    day: `${pad(at.getFullYear(), 4)}-${pad(at.getMonth() + 1)}-${pad(at.getDate())}`,
    time: `${pad(at.getHours())}:${pad(at.getMinutes())}`,
  };
}

/** The moment of a day and a time in the user's zone, or undefined if the clocks skip it. */
export function momentOf(day: string, time: string): string | undefined {
  const at = new Date(`${day}T${time}`);
  return !isNaN(at.getTime()) && localParts(at.getTime()).time === time ? at.toISOString() : undefined;
}

/** The start, in the user's zone, of a day or of one so many days later. */
export function startOfDay(day: string, later = 0): string {
  const at = new Date(`${day}T12:00`);
  at.setDate(at.getDate() + later);
  at.setHours(0);
  return at.toISOString();
}

export function typedDateTime(moment: string, locale = userLocale): string {
  const { day, time } = localParts(moment);
  const twelveHours = format({ hour: "numeric" }, locale).resolvedOptions().hour12 && locale.startsWith("en");
  return `${typedDate(day, locale)} ${twelveHours ? format({ timeStyle: "short" }, "en-US").format(new Date(moment)) : time}`;
}

/** Reads a day and then a time, such as 14:30, 14.30 or 2:30 pm. */
export function parseDateTime(text: string, locale = userLocale): string | undefined {
  const [, date = "", hours, minutes, half] =
    /^(.+?)[,\sT]+(\d\d?)[:.h](\d\d)\s*(?:([ap])\.?m\.?)?$/i.exec(plainDigits(text, locale)) ?? [];
  const day = parseDate(date, locale);
  if (!day || (half && (Number(hours) < 1 || Number(hours) > 12))) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return momentOf(day, `${pad(hour)}:${minutes ?? ""}`);
}

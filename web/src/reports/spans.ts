// The spans of time that a report groups by. Each is named by its first day, such as "2027-01-04".

export const units = { DAY: "Day", WEEK: "Week", MONTH: "Month", YEAR: "Year" };
export type Unit = keyof typeof units;

const dayOf = (at: Date) => at.toISOString().slice(0, 10);

export function spanOf(day: string, unit: Unit): string {
  const at = new Date(day);
  if (unit === "WEEK") at.setUTCDate(at.getUTCDate() - ((at.getUTCDay() + 6) % 7));
  if (unit === "MONTH") at.setUTCDate(1);
  if (unit === "YEAR") at.setUTCMonth(0, 1);
  return dayOf(at);
}

export function shifted(span: string, unit: Unit, by: number): string {
  const at = new Date(span);
  if (unit === "DAY" || unit === "WEEK") at.setUTCDate(at.getUTCDate() + by * (unit === "WEEK" ? 7 : 1));
  else at.setUTCMonth(at.getUTCMonth() + by * (unit === "YEAR" ? 12 : 1));
  return dayOf(at);
}

/** Every span from that of the first day to that of the last, so that a quiet one shows as zero. */
export function spansBetween(first: string, last: string, unit: Unit): string[] {
  const spans = [];
  for (let span = spanOf(first, unit); span <= last; span = shifted(span, unit, 1)) spans.push(span);
  return spans;
}

/** The finest unit that gives a chart no more bars than can be told apart. */
export function fittingUnit(first: string, last: string): Unit {
  const days = (Date.parse(last) - Date.parse(first)) / 86_400_000;
  return days <= 45 ? "DAY" : days <= 200 ? "WEEK" : days <= 1500 ? "MONTH" : "YEAR";
}

export function spanText(span: string, unit: Unit, length: "short" | "long"): string {
  const parts: Intl.DateTimeFormatOptions = {
    year: unit === "YEAR" || unit === "MONTH" || length === "long" ? "numeric" : undefined,
    month: unit === "YEAR" ? undefined : "short",
    day: unit === "DAY" || unit === "WEEK" ? "numeric" : undefined,
  };
  const text = new Date(span).toLocaleDateString(undefined, { ...parts, calendar: "gregory", timeZone: "UTC" });
  return unit === "WEEK" && length === "long" ? `Week of ${text}` : text;
}

const lengths = [
  ["d", 86_400],
  ["h", 3_600],
  ["min", 60],
  ["s", 1],
] as const;

/** A length of time in its two largest units, such as "2 d 4 h". */
export function durationText(seconds: number | null | undefined): string {
  if (seconds == null) return "–";
  if (seconds < 1) return "< 1 s";
  const at = lengths.findIndex(([, length]) => seconds >= length);
  return lengths
    .slice(at, at + 2)
    .map(([name, length], i) => [Math.floor((i === 0 ? seconds : seconds % (lengths[at]?.[1] ?? 1)) / length), name] as const)
    .filter(([amount]) => amount > 0)
    .map((part) => part.join(" "))
    .join(" ");
}

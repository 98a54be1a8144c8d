// Numbers as the user's locale writes them. Their digits never pass through a JavaScript number.

export const userLocale = typeof navigator === "undefined" ? "en-US" : navigator.language;

interface Marks {
  decimal: string;
  group: string;
  digits: string[];
  whole: Intl.NumberFormat;
  plain: Intl.NumberFormat;
}

const known = new Map<string, Marks>();

function marksOf(locale: string): Marks {
  let marks = known.get(locale);
  if (!marks) {
    const whole = new Intl.NumberFormat(locale);
    const parts = whole.formatToParts(1234567.5);
    const mark = (type: string) => parts.find((part) => part.type === type)?.value ?? "";
    const digits = Array.from({ length: 10 }, (_, digit) => whole.format(digit));
    marks = { decimal: mark("decimal"), group: mark("group"), digits, whole, plain: new Intl.NumberFormat(locale, { useGrouping: false }) };
    known.set(locale, marks);
  }
  return marks;
}

/** Shows a number with every digit that it has, trailing zeros too. */
export function formatNumber(value: string | number, { locale = userLocale, grouped = true } = {}): string {
  const match = /^(-?)(\d+)(?:\.(\d+))?$/.exec(String(value));
  if (!match) return String(value);
  const [, sign = "", whole = "", fraction] = match;
  const marks = marksOf(locale);
  const shown = sign + (grouped ? marks.whole : marks.plain).format(BigInt(whole));
  return fraction ? shown + marks.decimal + fraction.replace(/\d/g, (digit) => marks.digits[Number(digit)] ?? digit) : shown;
}

/** Turns the locale's own and full-width digits into 0 to 9, and drops invisible marks. */
export function plainDigits(text: string, locale: string): string {
  const { digits } = marksOf(locale);
  return text
    .replace(/[\s\uff01-\uff5e]/g, (character) => character.normalize("NFKC"))
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, (digit) => (digits.includes(digit) ? String(digits.indexOf(digit)) : digit))
    .trim();
}

/**
 * Reads a typed number, and gives it as the API writes it, or undefined. A group
 * mark counts only where one belongs, so that "1,5" in English is refused and never becomes 15.
 */
export function parseNumber(text: string, locale = userLocale): string | undefined {
  const { decimal, group } = marksOf(locale);
  const [, sign, unsigned = ""] = /^([-+−–]?)\s*(.*)$/s.exec(plainDigits(text, locale)) ?? [];
  const [before = "", fraction = "", ...more] = unsigned.split(decimal === "٫" ? /[٫.]/ : decimal);
  const grouped = before.replaceAll(group, " ").replace(/['’]/g, " ");
  if (more.length > 0 || !/^(\d*|[1-9]\d{0,2}( \d{3})+|[1-9]\d?( \d{2})+ \d{3})$/.test(grouped) || !/^\d*$/.test(fraction))
    return undefined;
  if (grouped + fraction === "") return undefined;
  const whole = BigInt(grouped.replaceAll(" ", "")).toString();
  return (sign && sign !== "+" ? "-" : "") + whole + (fraction && `.${fraction}`);
}

export function formatBytes(size: number): string {
  const [unit, scale] = size >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return new Intl.NumberFormat(userLocale, { style: "unit", unit, maximumFractionDigits: 1 }).format(Math.max(size / scale, 0.1));
}

// JSON whose numbers keep digits that a JavaScript number would lose.

declare global {
  interface JSON {
    rawJSON?: (text: string) => unknown;
  }
}

/** A number that would not survive becomes a raw value, which JSON.stringify writes back as it was. */
export function parseExact(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source && context.source !== String(value) ? (JSON.rawJSON?.(context.source) ?? value) : value,
  );
}

/** The digits of a number, be it a string, a number or a raw value. */
export const digitsOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

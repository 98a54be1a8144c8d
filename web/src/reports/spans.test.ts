import fc from "fast-check";
import { expect, test } from "vitest";
import { durationText, spanOf, spansBetween } from "./spans";

const days = fc
  .date({ min: new Date("2023-01-01"), max: new Date("2028-12-31"), noInvalidDate: true })
  .map((at) => at.toISOString().slice(0, 10));

test("each day lies in exactly one of the spans around it", () => {
  const property = fc.property(fc.tuple(days, days, days), fc.constantFrom("DAY", "WEEK", "MONTH", "YEAR"), (three, unit) => {
    const [first = "", middle = "", last = ""] = three.toSorted();
    const spans = spansBetween(first, last, unit);
    expect(spans.findLast((span) => span <= middle)).toBe(spanOf(middle, unit));
    expect([spans[0], spans.at(-1)]).toEqual([spanOf(first, unit), spanOf(last, unit)]);
  });
  fc.assert(property, { seed: 1 });
});

test("a week begins on Monday, as on the server", () => {
  expect(spansBetween("2027-01-03", "2027-01-11", "WEEK")).toEqual(["2026-12-28", "2027-01-04", "2027-01-11"]);
});

test("a duration has its two largest units", () => {
  expect([null, 0.2, 59.9, 60, 3_725, 86_460, 190_000].map(durationText)).toEqual([
    "–",
    "< 1 s",
    "59 s",
    "1 min",
    "1 h 2 min",
    "1 d",
    "2 d 4 h",
  ]);
});

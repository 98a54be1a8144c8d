import fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import { parseDate, parseDateTime, typedDate, typedDateTime } from "./dates";

beforeAll(() => void vi.stubEnv("TZ", "Europe/Amsterdam"));

const locale = fc.constantFrom("en-US", "en-GB", "en-CA", "de-DE", "nl-NL", "hu-HU", "bg-BG", "ko-KR", "ja-JP", "th-TH", "ar-EG", "fa-IR");
const moment = fc.date({ min: new Date("1950-01-01"), max: new Date("2200-01-01"), noInvalidDate: true }).map((date) => date.toISOString());

test("a day that is shown is read back, and so is its ISO form", () => {
  fc.assert(
    fc.property(moment, locale, (at, locale) => {
      const day = at.slice(0, 10);
      expect([parseDate(typedDate(day, locale), locale), parseDate(day, locale)]).toEqual([day, day]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a moment that is shown is read back to the minute", () => {
  fc.assert(
    fc.property(moment, locale, (at, locale) => {
      expect(parseDateTime(typedDateTime(at, locale), locale)).toBe(`${at.slice(0, 16)}:00.000Z`);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["en-US", "3/4/2027", "2027-03-04"],
  ["en-GB", "3/4/2027", "2027-04-03"],
  ["de-DE", " 29.2.2028 ", "2028-02-29"],
  ["de-DE", "29.2.2027", undefined],
  ["en-US", "31/01/2027", undefined],
  ["en-GB", "3/4/27", undefined],
  ["en-GB", "tomorrow", undefined],
])("in %s, the day %j is %j", (locale, text, day) => {
  expect(parseDate(text, locale)).toBe(day);
});

test.each([
  ["7/1/2027 12:05 am", "2027-06-30T22:05:00.000Z"],
  ["7/1/2027, 12:05 PM", "2027-07-01T10:05:00.000Z"],
  ["2027-01-01T14:30", "2027-01-01T13:30:00.000Z"],
  ["7/1/2027 13:05 pm", undefined],
  ["7/1/2027 24:00", undefined],
  ["7/1/2027", undefined],
  ["3/28/2027 2:30", undefined], // the clocks skip it
])("the moment %j is %j", (text, at) => {
  expect(parseDateTime(text, "en-US")).toBe(at);
});

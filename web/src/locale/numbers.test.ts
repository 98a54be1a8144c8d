import fc from "fast-check";
import { expect, test } from "vitest";
import { formatNumber, parseNumber } from "./numbers";

const locales = [
  "en-US",
  "en-IN",
  "de-DE",
  "de-CH",
  "de-AT",
  "fr-FR",
  "es-ES",
  "sv-SE",
  "pt-BR",
  "ar-EG",
  "fa-IR",
  "bn-BD",
  "he-IL",
  "ja-JP",
];

test("a number that is shown is read back with every digit", () => {
  const decimal = fc.tuple(fc.bigInt(-(10n ** 40n), 10n ** 40n), fc.stringMatching(/^(\.\d{1,30})?$/)).map((parts) => parts.join(""));
  fc.assert(
    fc.property(decimal, fc.constantFrom(...locales), fc.boolean(), (number, locale, grouped) => {
      expect(parseNumber(formatNumber(number, { locale, grouped }), locale)).toBe(number);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a number is read as the platform writes it", () => {
  fc.assert(
    fc.property(fc.integer(), fc.constantFrom(...locales), (cents, locale) => {
      const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      expect(parseNumber(written, locale)).toBe((cents / 100).toFixed(2));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["en-US", " +1 234.50 ", "1234.50"],
  ["en-US", ".5", "0.5"],
  ["en-US", "007", "7"],
  ["de-DE", "1.234", "1234"],
  ["de-CH", "1'234.5", "1234.5"],
  ["fr-FR", "1 234,5", "1234.5"],
  ["ja-JP", "１２．５", "12.5"],
  ["ar-EG", "12.5", "12.5"],
  ["en-US", "1,5", undefined],
  ["en-US", "0,123", undefined],
  ["en-US", "1.234,56", undefined],
  ["de-DE", "12.50", undefined],
  ["de-DE", "1,2,3", undefined],
  ["en-US", "1e3", undefined],
  ["en-US", "10²", undefined],
  ["en-US", "-", undefined],
  ["en-US", "12 euros", undefined],
])("in %s, %j is %j", (locale, text, number) => {
  expect(parseNumber(text, locale)).toBe(number);
});

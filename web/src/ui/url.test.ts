import { expect, test } from "vitest";
import { webUrl } from "./url";

test.each([
  "javascript:alert(1)",
  " JavaScript:alert(1)",
  "java\nscript:alert(1)",
  "data:text/html,x",
  "//example.com",
  "app://open",
  "",
  null,
])("%j is no address to link to", (address) => {
  expect(webUrl(address)).toBeUndefined();
});

test("an http or https address is", () => {
  expect(["HTTP://example.com", "https://example.com/a?b"].map((address) => webUrl(address)?.href)).toEqual([
    "http://example.com/",
    "https://example.com/a?b",
  ]);
});

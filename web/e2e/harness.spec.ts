import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { expect, expectAccessible, test } from "./harness";

test("the checks of every test notice what they are for", async ({ open, guard }) => {
  const page = await open("alice", "/settings");
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  const other = createServer((_, response) => response.end());
  await new Promise<void>((listening) => other.listen(0, "127.0.0.1", listening));
  try {
    await page.evaluate(() => {
      console.error("on purpose");
      document.body.insertAdjacentHTML("beforeend", `<button style="color: red"></button>`);
    });
    await expect(expectAccessible(page)).rejects.toThrow("button-name");
    await expect(page.goto(`http://127.0.0.1:${(other.address() as AddressInfo).port}/`)).rejects.toThrow();
  } finally {
    other.close();
  }
  for (const fault of ["console: on purpose", "content security policy: style-src", "request to another origin"]) {
    expect(guard.faults()).toContainEqual(expect.stringContaining(fault));
  }
  guard.expectError(/./);
});

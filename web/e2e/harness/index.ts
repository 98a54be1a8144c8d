import { existsSync } from "node:fs";
import path from "node:path";

import { test as base, expect, type BrowserContext, type BrowserContextOptions, type Page } from "@playwright/test";

import { Guard } from "./guard";
import { Node } from "./node";
import { root, startDev, type Dev } from "./program";

export { expect };
export { expectAccessible, settle } from "./axe";
export type { Client, Node } from "./node";
export { binary, root, routeslip, temporaryFolder } from "./program";

export const phone: BrowserContextOptions = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** A path in the folder `shared` beside the checkout. The test is skipped if it is absent. */
export function shared(name: string): string {
  const file = path.join(root, "../shared", name);
  base.skip(!existsSync(file), `../shared/${name} is absent`);
  return file;
}

export type Open = (user: string | null, path?: string, options?: BrowserContextOptions & { node?: Node }) => Promise<Page>;

interface Fixtures {
  guard: Guard;
  /** Opens a window of its own at a path, signed in as a user or, for null, as nobody. */
  open: Open;
  /** Starts another `routeslip dev` with these arguments, which ends with the test. */
  dev: (...args: string[]) => Promise<Dev>;
}

export const test = base.extend<Fixtures, { node: Node }>({
  // The node that all tests share. It runs the built-in examples.
  node: [({}, use) => use(new Node(process.env.BROWSER_TEST_URL ?? "", process.env.BROWSER_TEST_KEY ?? "")), { scope: "worker" }],

  guard: async ({}, use) => {
    const guard = new Guard();
    await use(guard);
    expect(guard.faults()).toEqual([]);
  },

  dev: async ({ guard }, use) => {
    const started: Dev[] = [];
    await use(async (...args) => {
      const dev = await startDev(...args);
      started.push(dev);
      guard.allowOrigin(dev.node.url);
      return dev;
    });
    await Promise.all(started.map((dev) => dev.stop()));
  },

  // It depends on dev so that windows close before their nodes do.
  open: async ({ browser, guard, node: sharedNode, dev: _dev }, use, testInfo) => {
    const contexts: BrowserContext[] = [];
    await use(async (user, at = "/", { node = sharedNode, ...options } = {}) => {
      const context = await browser.newContext({ baseURL: node.url, reducedMotion: "reduce", ...options });
      contexts.push(context);
      guard.allowOrigin(node.url);
      await guard.watch(context);
      if (user !== null) {
        const { key } = await node.as(user);
        await expect(await context.request.post("/auth/key", { data: { key }, headers: { Origin: node.url } })).toBeOK();
      }
      const page = await context.newPage();
      await page.goto(at);
      return page;
    });
    if (testInfo.status !== testInfo.expectedStatus) {
      const pages = contexts.flatMap((context) => context.pages());
      await Promise.allSettled(pages.map((page, i) => page.screenshot({ path: testInfo.outputPath(`window-${i + 1}.png`) })));
    }
    await Promise.all(contexts.map((context) => context.close()));
  },
});

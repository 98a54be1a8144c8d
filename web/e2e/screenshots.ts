// Pictures of every page, in out/screenshots. SCREENSHOT_USER looks at them, by default bob.
// SCREENSHOT_PAGES is a pattern for their names, and SCREENSHOT_PROCESS the process to show.

import path from "node:path";

import type { BrowserContextOptions, Page } from "@playwright/test";

import { expect, phone, settle, test, type Client } from "./harness";

const looks: Record<string, BrowserContextOptions> = { desktop: {}, phone, dark: { colorScheme: "dark" } };
const user = process.env.SCREENSHOT_USER ?? "bob";
const wanted = new RegExp(process.env.SCREENSHOT_PAGES ?? "");

async function pagesOf(client: Client): Promise<Record<string, string | undefined>> {
  const where = process.env.SCREENSHOT_PROCESS ? `{ _process: { eq: ${JSON.stringify(process.env.SCREENSHOT_PROCESS)} } }` : "{}";
  const first = async (list: string) =>
    (await client.get<{ nodes: { id: string; _process: string }[] }>(`{ ${list}(first: 1, where: ${where}) { nodes { id _process } } }`))
      .nodes[0];
  const [task, instance] = [await first("worklist"), await first("instances")];
  return {
    inbox: "/",
    task: task && `/tasks/${task.id}`,
    catalog: "/start",
    start: instance && `/start/${instance._process}`,
    requests: "/requests",
    "requests-all": instance && `/requests?whose=all&process=${instance._process}`,
    instance: instance && `/instances/${instance.id}`,
    processes: "/processes",
    process: instance && `/processes/${instance._process}`,
    reports: `/reports?process=${instance?._process}`,
    settings: "/settings",
    graphiql: "/graphiql",
    missing: "/instances/none",
  };
}

for (const [look, options] of Object.entries(looks)) {
  async function shoot(page: Page, name: string, address: string | undefined) {
    if (!address || !wanted.test(name)) return;
    await page.goto(address, { waitUntil: "networkidle" });
    await page.getByRole("heading", { level: 1 }).waitFor();
    await expect(page.getByText("Loading…")).toHaveCount(0);
    await settle(page);
    // A window as high as the page keeps fixed bars at its edges.
    const size = page.viewportSize() ?? { width: 0, height: 0 };
    await page.setViewportSize({ ...size, height: await page.evaluate(() => document.documentElement.scrollHeight) });
    await page.screenshot({ path: path.join(import.meta.dirname, `out/screenshots/${name}-${look}.png`) });
    await page.setViewportSize(size);
  }

  test(look, async ({ node, open }) => {
    test.slow();
    const page = await open(user, "/", options);
    for (const [name, address] of Object.entries(await pagesOf(await node.as(user)))) await shoot(page, name, address);

    const { id: administrator } = await node.root.get<{ id: string }>("{ me { id } }");
    const operator = await open(administrator, "/ops", options);
    await operator.locator(`a[href^="/ops/"]`).first().waitFor();
    const links = await operator.locator(`a[href^="/ops"]`).evaluateAll((found) => found.map((link) => link.getAttribute("href") ?? ""));
    for (const address of new Set(links)) await shoot(operator, address.slice(1).replace(/\W+/g, "-"), address);
    await shoot(await open(null, "/signin", options), "signin", "/signin");
  });
}

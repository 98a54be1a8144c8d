import { readFile } from "node:fs/promises";

import type { Page, WebSocketRoute } from "@playwright/test";

import { expect, expectAccessible, type Node, phone, test } from "./harness";

/** Deploys a process whose tasks go to a user of the same name. */
async function invoices(node: Node, user: string) {
  const process = `Invoice_${user}`;
  await node.deploy(
    `inbox-${user}`,
    `process: ${process}
folio: Invoice \${data.number}
data:
  number: { type: Int, required: true }
  amount: { type: Decimal, default: 1, indexed: true }
  region: { type: Enum, values: [NORTH, SOUTH], indexed: true }
  supplier: { type: String, indexed: true, input: true }
  due: { type: String, default: 30d }
activities:
  Approval:
    destinations: [${user}]
    events: [{ client: Review, due: "\${data.due}", edit: [supplier], actions: [approve, { name: query, require: [supplier] }] }]`,
    `directory: { users: { ${user}: {} } }`,
  );
  return {
    process,
    add: (number: number, data = {}) => node.root.start(process, { number, ...data }),
    addMany: async (count: number) => {
      const starts = Array.from(
        { length: count },
        (_, i) => `s${i}: instanceStart(process: "${process}", data: { number: ${i + 1} }) { id }`,
      );
      await node.root.get(`mutation { ${starts.join(" ")} }`);
    },
    setAmount: (id: string, amount: number) =>
      node.root.get("mutation ($id: ID!, $data: JSON!) { instanceUpdate(id: $id, data: $data) { id } }", { id, data: { amount } }),
    left: async () => (await (await node.as(user)).get<{ totalCount: number }>("{ worklist { totalCount } }")).totalCount,
  };
}

const titles = (page: Page) => page.getByRole("table").getByRole("link");
const row = (page: Page, title: string) => page.getByRole("row").filter({ has: page.getByRole("link", { name: title, exact: true }) });

test("a task arrives in a second window, and leaves both when it is approved", async ({ node, open }) => {
  const { add, left } = await invoices(node, "ines");
  const [first, second] = [await open("ines"), await open("ines", "/", phone)];
  await expect(first.getByText("You are all caught up")).toBeVisible();
  await expect(second.getByText("You are all caught up")).toBeVisible();
  await expectAccessible(first);

  await add(1, { amount: "1234.50", due: "2020-01-01T00:00:00Z" });
  await add(2, { supplier: "<img src=x onerror=alert(1)>" });
  await expect(row(first, "Invoice 1")).toContainText("1,234.50");
  await expect(row(second, "Invoice 2")).toContainText("<img src=x onerror=alert(1)>");
  await expect(row(first, "Invoice 1")).toContainText(/overdue/i);
  await expectAccessible(first);
  await expectAccessible(second);

  await row(first, "Invoice 2").getByRole("button", { name: "Approve" }).dblclick();
  await expect(titles(second)).toHaveText(["Invoice 1"]);
  await expect(titles(first)).toHaveText(["Invoice 1"]);
  expect(await left()).toBe(1);

  await row(first, "Invoice 1").getByRole("button", { name: "Query" }).click();
  await expect(first.getByLabel("Supplier")).toHaveAttribute("aria-invalid", "true");
});

test("the inbox is right again after a dropped connection", async ({ node, open, guard }) => {
  guard.expectError(/WebSocket|ERR_FAILED/);
  const { add, setAmount } = await invoices(node, "igor");
  const [done, changed] = [await add(1), await add(2)];
  const page = await open("igor", "/start");
  let up = true;
  const sockets: WebSocketRoute[] = [];
  await page.routeWebSocket(/graphql/, (socket) => (up ? void sockets.push(socket, socket.connectToServer()) : socket.close()));
  await page.route(/graphql/, (route) => (up ? route.continue() : route.abort()));
  await page.goto("/");
  await expect(titles(page)).toHaveCount(2);
  await add(3);
  await expect(titles(page)).toHaveCount(3);

  up = false;
  await Promise.all(sockets.map((socket) => socket.close()));
  await expect(page.getByText("You are offline")).toBeVisible();
  await row(page, "Invoice 3").getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "Approve was not done" })).toContainText("Check your connection");
  await (await node.as("igor")).act(done.id, "approve");
  await setAmount(changed.id, 777);
  await add(4);

  up = true;
  await expect(titles(page)).toHaveText(["Invoice 4", "Invoice 3", "Invoice 2"]);
  await expect(row(page, "Invoice 2")).toContainText("777");
  await expect(page.getByText("You are offline")).toBeHidden();
  await add(5);
  await expect(page.getByText("4 tasks")).toBeVisible();
});

test("filters, order and columns stay in the address, and shape the export", async ({ node, open }) => {
  const { process, add } = await invoices(node, "iris");
  await add(1, { amount: "1000.05", region: "NORTH", supplier: "100% Cotton & Co" });
  await add(2, { amount: "1000.04", region: "NORTH" });
  await add(3, { amount: "2000", region: "NORTH" });
  await add(4, { amount: "3000", region: "SOUTH" });
  const page = await open("iris", "/", { locale: "de-DE" });
  await page.getByLabel("Process", { exact: true }).selectOption(process);

  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("menuitem", { name: "Amount" }).click();
  await page.getByLabel("From", { exact: true }).fill("1000.05");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByText("Type a number, such as 1.234,56.")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("From", { exact: true }).fill("1.000,05");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("menuitem", { name: "Region" }).click();
  await page.getByRole("checkbox", { name: "North" }).check();
  await page.getByRole("button", { name: "Apply" }).click();
  await page.getByRole("columnheader", { name: "Amount" }).getByRole("button").click();
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("menuitemcheckbox", { name: "Received" }).click();
  await expectAccessible(page);

  await page.reload();
  await expect(titles(page)).toHaveText(["Invoice 1", "Invoice 3"]);
  await expect(page.getByRole("button", { name: "Amount: from 1.000,05" })).toBeVisible();
  await expect(page.getByRole("columnheader", { name: "Received" })).toBeHidden();

  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("menuitem", { name: "CSV" }).click()]);
  expect((await readFile(await download.path(), "utf8")).trim().split(/\r?\n/)).toEqual([
    "folio,number,amount,region,supplier,dueAt",
    expect.stringMatching(/^Invoice 1,1,1000.05,NORTH,100% Cotton & Co,/),
    expect.stringMatching(/^Invoice 3,3,2000,NORTH,,/),
  ]);

  await page.getByRole("searchbox").fill("0% cotton &");
  await expect(titles(page)).toHaveText(["Invoice 1"]);
  await page.getByRole("searchbox").fill("nothing like it");
  await page.getByRole("button", { name: "Clear the search and filters" }).click();
  await expect(titles(page)).toHaveCount(4);
});

test("the keyboard acts on many, with a result for each", async ({ node, open }) => {
  const { add, setAmount, left } = await invoices(node, "ivan");
  const [, changed] = [await add(1), await add(2), await add(3)];
  const page = await open("ivan");
  await expect(titles(page)).toHaveCount(3);
  for (const key of ["j", "x", "j", "x", "a"]) await page.keyboard.press(key);
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("radio", { name: "Approve" })).toBeFocused();
  await setAmount(changed.id, 5000);
  await expectAccessible(page);
  await page.keyboard.press("Enter");

  await expect(dialog.getByRole("listitem")).toHaveText([/Invoice 2.*changed/, /Invoice 3.*Done/]);
  await expect(dialog.getByRole("status")).toHaveText("1 of 2 done, 1 not");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(dialog).toBeHidden();
  await expect(titles(page)).toHaveText(["Invoice 2", "Invoice 1"]);
  expect(await left()).toBe(2);
  await titles(page).first().focus();
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Invoice 1");
});

test("a long list loads as it is scrolled, keeps its place, and is approved whole", async ({ node, open }) => {
  const { addMany, left } = await invoices(node, "ida");
  await addMany(450);
  const page = await open("ida");
  await expect(page.getByText("450 tasks")).toBeVisible();
  await page.getByRole("table").hover({ position: { x: 300, y: 100 } });
  await expect(async () => {
    await page.mouse.wheel(0, 20_000);
    await expect(row(page, "Invoice 1")).toBeVisible({ timeout: 500 });
  }).toPass();
  expect(await titles(page).count()).toBeLessThan(40);

  await row(page, "Invoice 2").getByRole("link").click();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await expect(page.getByText("449 tasks")).toBeVisible();
  await expect(row(page, "Invoice 3")).toBeInViewport();
  await expect(row(page, "Invoice 2")).toBeHidden();

  await page.getByRole("checkbox", { name: "Select Invoice 3", exact: true }).check();
  await page.getByRole("button", { name: "Act on all 449" }).click();
  await page.getByRole("button", { name: "Approve 449 tasks" }).click();
  await expect(page.getByText("449 of 449 done")).toBeVisible();
  expect(await left()).toBe(0);
});

test("the first load is under 250 KB", async ({ dev, open }) => {
  const page = await open("bob", "/", { node: (await dev()).node });
  await expect(titles(page).first()).toBeVisible();
  const sizes = await page.evaluate(() => performance.getEntries().map((entry) => (entry as PerformanceResourceTiming).transferSize || 0));
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(100_000); // or it came from a cache
  expect(total).toBeLessThan(250_000);
});

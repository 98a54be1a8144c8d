import type { Page } from "@playwright/test";

import { expect, expectAccessible, phone, test } from "./harness";
import { actInTurn, deployPurchase, startPurchase } from "./projects/purchase";

test.beforeAll(({ node }) => deployPurchase(node));

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const step = (page: Page, name: string) =>
  region(page, "Route")
    .getByRole("listitem")
    .filter({ hasText: new RegExp(`^${name}\\.`) });
const currentStops = (page: Page) => region(page, "Routing slip").locator("[aria-current=step]");

async function manage(page: Page, command: string) {
  await page.getByRole("button", { name: "Manage" }).click();
  await page.getByRole("menuitem", { name: command }).click();
}

test("the requester sees the slip, the diagram and the history move, with no reload", async ({ node, open }) => {
  const id = await startPurchase(node, { item: "<b>Laptop</b>" });
  const page = await open("pia", `/instances/${id}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Laptop</b> for Pia Novak");
  await expect(currentStops(page)).toContainText("Max Okafor");
  await expect(region(page, "Routing slip").getByRole("listitem").nth(2)).toHaveText(/Approval To come.*Hana Sato/);
  await expect(step(page, "Approval")).toContainText("Current step. Requester's manager, then Head Buyer");
  await expect(page.getByRole("button", { name: "Manage" })).toBeHidden();
  await expectAccessible(page);

  await (await node.as("max")).act(id, "approve", { data: { price: "1100.10" }, comment: "<i>A cheaper one</i>" });
  await expect(currentStops(page)).toContainText("Hana Sato");
  await expect(region(page, "Routing slip")).toContainText("<i>A cheaper one</i>");
  await expect(region(page, "Details")).toContainText("1,100.10");
  await expect(region(page, "History").getByRole("deletion")).toHaveText("1,200.50");
  await expect(region(page, "History").getByRole("insertion").first()).toHaveText("1,100.10");

  await actInTurn(node, id, { hana: "approve", omar: "ordered" });
  await expect(step(page, "Done")).toContainText("Waiting");
  await expect(step(page, "Payment")).toContainText("Current step");
  await expect(step(page, "Approval")).toContainText("if price > 5000: to Board. Otherwise: to Ordering (taken).");
  await expect(region(page, "Route").locator("svg [data-state=ACTIVE]")).toContainText("Payment");
  await expect(page.getByText("Done waits for the other branches.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Recall" })).toBeHidden();
  await expect(page.locator("main")).not.toContainText(/Discount|12\.5/);
  await expectAccessible(page);
});

test("the page catches up with what happened while it was offline", async ({ node, open, guard }) => {
  guard.expectError(/ERR_INTERNET_DISCONNECTED|WebSocket/);
  const id = await startPurchase(node);
  const page = await open("pia", `/instances/${id}`, phone);
  await expect(currentStops(page)).toContainText("Max Okafor");
  await page.context().setOffline(true);
  await actInTurn(node, id, { max: "reject" });
  await page.context().setOffline(false);
  await expect(step(page, "Rejected")).toContainText("Visited");
  await expect(currentStops(page)).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport?.width);
});

test("a requester recalls, an approver finds the task, and a stranger finds nothing", async ({ node, open }) => {
  const id = await startPurchase(node);
  const stranger = await open("omar", `/instances/${id}`);
  await expect(stranger.getByText("There is no such request")).toBeVisible();
  const approver = await open("max", `/instances/${id}`);
  await expect(approver.getByRole("link", { name: "Open the task" })).toHaveAttribute("href", /^\/tasks\//);

  const page = await open("pia", `/instances/${id}`);
  await expect(page.getByRole("link", { name: "Copy" })).toHaveAttribute("href", `/start/Purchase?copy=${id}`);
  await page.getByRole("button", { name: "Recall" }).click();
  await page.getByLabel("Comment").fill("No longer needed");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Recall request" }).click();
  await expect(region(page, "History").getByRole("listitem").first()).toHaveText(/Recalled.*Pia Novak.*No longer needed/);
  await expect(approver.getByRole("link", { name: "Open the task" })).toBeHidden();
});

test("a manager suspends, resumes, cancels and reopens", async ({ node, open }) => {
  const page = await open("stan", `/instances/${await startPurchase(node)}`);
  await expect(region(page, "Details")).toContainText("12.5");
  await manage(page, "Suspend");
  await expect(page.getByText("Nobody can work on this request")).toBeVisible();
  await manage(page, "Resume");
  await expect(page.getByText("Nobody can work on this request")).toBeHidden();
  await manage(page, "Cancel request");
  await page.getByRole("dialog").getByRole("button", { name: "Cancel request" }).click();
  await expect(currentStops(page)).toHaveCount(0);
  await manage(page, "Reopen at a step");
  await page.getByRole("combobox", { name: "Step" }).selectOption("Board");
  await page.getByRole("button", { name: "Go to step" }).click();
  await expect(currentStops(page)).toHaveText(/Board.*Bea Lind.*Bo Chen.*Bram Visser/);
});

test("a manager repairs a failed instance by correcting its data", async ({ node, open }) => {
  const id = await startPurchase(node, { parts: 0 });
  await actInTurn(node, id, { max: "approve", hana: "approve", omar: "ordered", tess: "paid" });
  const requester = await open("pia", `/instances/${id}`);
  await expect(requester.getByRole("alert")).toContainText("Ask an administrator");
  await expect(requester.getByRole("button", { name: "Retry" })).toBeHidden();

  const page = await open("stan", `/instances/${id}`);
  await expect(page.getByRole("alert")).toContainText("an order needs at least one part");
  await expect(step(page, "Done")).toContainText("Failed");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByText("It failed again")).toBeVisible();
  await page.getByRole("button", { name: "Edit data" }).click();
  await page.getByRole("textbox", { name: "Parts" }).fill("3");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(region(requester, "History").getByRole("listitem").first()).toContainText("Completed");
  await expect(requester.getByRole("alert")).toBeHidden();
});

test("a history of 10,000 entries is shown a page at a time", async ({ node, open }) => {
  await node.deploy(
    "counting",
    `process: Counting
data: { n: { type: Int, default: 0 } }
activities:
  Count:
    events: [{ set: { n: "\${data.n + 1}" } }]
    lines: [{ when: data.n % 500 == 0, to: Rest }, { to: Count }]
  Rest:
    events: [{ wait: 1ms }]
    lines: [{ when: data.n < 3500, to: Count }, { to: end }]`,
  );
  const page = await open("alice", `/instances/${(await (await node.as("alice")).start("Counting")).id}`);
  const history = region(page, "History");
  await expect(history.getByRole("listitem").first()).toContainText("Completed");
  await expect(step(page, "Count")).toContainText("Visited 3500 times");
  await history.getByLabel("Show").selectOption("Everything");
  await expect(history).toContainText("10,516 entries");
  await expect(history.getByRole("listitem")).toHaveCount(20);
  await history.getByLabel("Show").selectOption("Data changes");
  await expect(history.getByRole("insertion").first()).toHaveText("3500");
  for (const [button, newest] of Object.entries({ Next: "3480", Last: "19", Previous: "39", First: "3500" })) {
    await history.getByRole("button", { name: `${button} page` }).click();
    await expect(history.getByRole("insertion").first()).toHaveText(newest);
  }
});

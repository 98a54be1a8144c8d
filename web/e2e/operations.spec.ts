import type { Page } from "@playwright/test";

import { expect, expectAccessible, phone, test } from "./harness";

const project = (field: string) => `
process: Shipment
folio: Shipment \${data.code}
access: { manage: [orla] }
data:
  code: { type: String, required: true }
  carrier: User
  packing: { type: Object, list: true, fields: { kind: String, count: Int }, default: [{ kind: Box, count: 2 }] }
  ${field}: Int
activities:
  Handover:
    destinations: ["\${data.carrier}"]
    events: [{ client: Collect, actions: [collected], notify: true }]
---
event: Weighed
data: { grams: Long }
---
policy: ShipHeavy
event: Weighed
retry: 0
do: [{ start: { process: Shipment, with: { code: "\${string(event.data.grams / settings.gramsPerBox)}", carrier: orla } } }]
---
schedule: Dispatch
cron: 0 6 1 1 *
---
settings: { gramsPerBox: 0, shippingRate: 1.5 }
---
directory:
  users:
    olga: { name: Olga Ops, admin: true }
    orla: { name: Orla Ops, email: orla@example.com }
    opal: { name: Opal Ops }
`;

test.beforeAll(async ({ node }) => {
  await node.deploy("shipping", project("pallets"));
  await node.deploy("shipping", project("boxes"));
});

const tab = (page: Page, name: string) => page.getByRole("navigation", { name: "Operations" }).getByRole("link", { name }).click();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

async function confirm(page: Page, name: string) {
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

test("a process's manager sees a request fail, and repairs it", async ({ open, node }) => {
  const page = await open("orla", "/ops");
  await expect(page.getByText("Nothing is stuck")).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Operations" })).toHaveCount(0);
  const opal = await node.as("opal");
  const { id } = await opal.start("Shipment", { code: "<b>7</b>" });
  await expect(page.getByText("Shipment <b>7</b>")).toBeVisible();
  await expectAccessible(page);

  await press(page, "Retry");
  await expect(page.getByText("It failed again")).toBeVisible();
  await press(page, "Edit data");
  await page.getByRole("dialog").getByLabel("Carrier").first().fill("Opal");
  await page.getByRole("option", { name: "Opal Ops" }).click();
  await confirm(page, "Save");
  await press(page, "Retry");
  await expect(page.getByText("Nothing is stuck")).toBeVisible();
  await opal.act(id, "collected");

  await page.goto("/ops/keys");
  await expect(page.getByText("You have no access to this")).toBeVisible();
  await expect((await open("opal", "/ops")).getByText("You have no access to this")).toBeVisible();
});

test("an administrator mends a setting, and retries its dead letters", async ({ open, node }) => {
  for (const grams of ["9007199254740993", "20", "30"])
    await node.root.get(`mutation { weighedRaise(input: { grams: "${grams}" }) { cursor } }`);
  const page = await open("olga", "/ops/dead-letters?policy=ShipHeavy");
  await expect(page.locator("summary")).toHaveCount(3);
  await page.locator("summary").last().click();
  await expect(page.locator("pre")).toContainText("30");
  await expectAccessible(page);
  await press(page, "Drop: ShipHeavy");
  await confirm(page, "Drop");

  await tab(page, "Settings");
  await press(page, "Change: gramsPerBox");
  await page.getByLabel("Value").fill("ten");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Value")).toHaveAccessibleDescription(/Write a number/);
  await page.getByLabel("Value").fill("1");
  await confirm(page, "Save");
  await press(page, "Change: shippingRate");
  await page.getByLabel("Value").fill("0.12345678901234567890");
  await confirm(page, "Save");
  await expect(page.getByRole("row", { name: "shippingRate" })).toContainText("0.12345678901234567890");
  await expectAccessible(page);

  await tab(page, "Dead letters");
  await press(page, "Retry these 2");
  await expect(page.getByText("No dead letters")).toBeVisible();

  await tab(page, "Mail");
  await page.locator("summary", { hasText: "Shipment 9007199254740993" }).waitFor();
  await expectAccessible(page);
  const link = await page.locator("pre a[href*='/links/']").first().getAttribute("href");
  const mailed = await open(null, link ?? "", phone);
  await expect(mailed.getByRole("definition").last()).toHaveText("(kind: Box, count: 2)");
  await press(mailed, "Confirm: Collected");
  await expect(mailed.getByRole("heading")).toHaveText("Done");
});

test("an administrator looks after schedules, deployments, people and keys", async ({ open, node }) => {
  const page = await open("olga", "/ops/schedules");
  await press(page, "Pause: Dispatch");
  await expect(page.getByRole("row", { name: "Dispatch" })).toContainText("Paused");
  await expectAccessible(page);
  await press(page, "Run now: Dispatch");
  await confirm(page, "Run now");
  await press(page, "Resume: Dispatch");
  await expect(page.getByRole("row", { name: "Dispatch" })).toContainText("Jan 1");

  await node.deploy("shipping", project("crates"));
  await tab(page, "Deployments");
  await expect(page.getByText("! - ShipmentStartInput.boxes")).toBeVisible();
  await expectAccessible(page);

  await tab(page, "Directory");
  await press(page, "Add user");
  await page.getByLabel("User name").fill("Orla");
  await page.getByLabel("E-mail address").fill("nobody");
  await press(page, "Save");
  await expect(page.getByLabel("User name")).toHaveAccessibleDescription(/already a user/);
  await page.getByLabel("User name").fill("oona");
  await press(page, "Save");
  await expect(page.getByLabel("E-mail address")).toHaveAccessibleDescription(/not an e-mail address/);
  await expectAccessible(page);
  await page.getByLabel("E-mail address").fill("oona@example.com");
  await page.getByLabel("Groups").first().fill("Dockers");
  await page.keyboard.press("Enter");
  await confirm(page, "Save");
  await page.getByRole("searchbox").fill("docker");
  await expect(page.getByRole("rowheader")).toHaveText([/oona@example.com/]);
  await expectAccessible(page);

  await tab(page, "Keys");
  await press(page, "Create key");
  await page.getByRole("dialog").getByLabel("User").first().fill("oona");
  await page.getByRole("option", { name: "oona" }).click();
  await page.getByLabel("Label").fill("Scanner");
  await page.getByRole("checkbox", { name: "Write" }).uncheck();
  await page.getByRole("dialog").getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("dialog")).toContainText("at least one");
  await page.getByRole("checkbox", { name: "Read" }).check();
  await page.getByLabel("Expires").selectOption("In a week");
  await expectAccessible(page);
  await confirm(page, "Create");
  await expect(page.getByRole("row", { name: "Scanner" })).toContainText(/Read.*(in \d days|next week)/);
  const headers = { Authorization: `Bearer ${await page.getByText(/^rsk_/).innerText()}` };
  const status = async () => (await fetch(`${node.url}/graphql?query={me{id}}`, { headers })).status;
  expect(await status()).toBe(200);
  await expectAccessible(page);
  await press(page, "Revoke: Scanner");
  await confirm(page, "Revoke");
  expect(await status()).toBe(401);

  await tab(page, "Audit");
  await page.getByRole("button", { name: "user oona", exact: true }).first().click();
  await expect(page.getByRole("row")).toHaveText([/Subject/, /"Scanner" revoked/, /created: scopes read; expires/, /added.*dockers/]);
  await expectAccessible(page);
});

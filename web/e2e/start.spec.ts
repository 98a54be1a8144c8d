import { execFileSync } from "node:child_process";

import type { Page } from "@playwright/test";

import { expect, expectAccessible, phone, test } from "./harness";
import { claim, claimToDecide, deployClaims } from "./projects/claim";

test.beforeAll(({ node }) => deployClaims(node));

async function pick(page: Page, label: string, option: string | RegExp) {
  await page.getByRole("combobox", { name: label }).click();
  await page.getByRole("option", { name: option }).click();
}

/** Sends the form, and gives the id of the instance. */
async function send(page: Page) {
  await page.getByRole("button", { name: "Send request" }).click();
  await page.waitForURL(/instances/);
  return page.url().split("/").at(-1);
}

const group = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

test("every type is typed as the locale writes it, and arrives exactly", async ({ node, open }) => {
  const page = await open("clara", "/start", { locale: "de-DE" });
  await expect(page.getByRole("link", { name: "Expense claim" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Expense claim" }).click();
  await page.getByLabel("Purpose").fill("Köln");
  await page.getByLabel("First day").fill("3.4.2027");

  await expect(page.getByLabel("Distance")).toBeHidden();
  await pick(page, "Travelled by", "Car");
  await page.getByLabel("Distance").fill("1");
  await group(page, "Expenses").getByRole("button", { name: "Add" }).click();
  await group(page, "Expenses 1").getByLabel("What").fill("Toll");
  await group(page, "Expenses 1").getByLabel("Amount").fill("1.000,2");
  await expect(page.getByRole("status", { name: "Total" })).toHaveText("1.000,3");

  await group(page, "Receipts")
    .locator("input")
    .setInputFiles({ name: "Maut ü.txt", mimeType: "text/plain", buffer: Buffer.from("toll") });
  await expect(page.getByRole("link", { name: "Maut ü.txt" })).toBeVisible();
  await page.getByRole("combobox", { name: "Companion" }).fill("otto");
  await page.getByRole("option", { name: "Otto Reyes" }).click();
  await page.getByLabel("Returned").fill("04.04.2027 18:30");
  await page.getByLabel("Nights").fill("1");
  await page.getByLabel("Card number").fill("9007199254740993");
  await page.getByLabel("Exchange rate").fill("1,25");
  await page.getByLabel("Urgent").check();
  await pick(page, "Abroad", "No");
  await pick(page, "Meals", "Lunch");
  await page.keyboard.press("Escape");
  await group(page, "Tags").getByRole("button", { name: "Add" }).click();
  await page.getByRole("textbox", { name: "Tags 1" }).fill("fair");
  await group(page, "Address").getByRole("button", { name: "Fill in" }).click();
  await page.getByLabel("Street").fill("Domplatz 1");
  await page.getByLabel("City").fill("Köln");
  await page.getByLabel("Notes").fill("one\ntwo");
  await page.getByLabel("Extra").fill('{"n": 12345678901234567890.5}');
  await page.getByLabel("Invoice").fill("<a/>");
  await expectAccessible(page);

  const id = await send(page);
  const selection = `purpose day mode km lines { what amount } total receipts { name size } companion { id } returned nights card rate
    urgent abroad meals tags address { street city } notes invoice`;
  expect(await claim(node, id, selection)).toEqual({
    purpose: "Köln",
    day: "2027-04-03",
    mode: "CAR",
    km: "1",
    lines: [{ what: "Toll", amount: "1000.2" }],
    total: "1000.3",
    receipts: [{ name: "Maut ü.txt", size: 4 }],
    companion: { id: "otto" },
    returned: expect.stringMatching(/^2027-04-04T16:30:00/),
    nights: 1,
    card: "9007199254740993",
    rate: 1.25,
    urgent: true,
    abroad: false,
    meals: ["LUNCH"],
    tags: ["fair"],
    address: { street: "Domplatz 1", city: "Köln" },
    notes: "one\ntwo",
    invoice: "<a/>",
  });

  await page.goto(`/start/Claim?copy=${id}`);
  await expect(page.getByLabel("Extra")).toHaveValue(/12345678901234567890\.5/);
  await expect(page.getByRole("status", { name: "Total" })).toHaveText("1.000,3");
  expect(await claim(node, await send(page), selection)).toEqual(await claim(node, id, selection));
});

test("a wrong value is marked at its field, and what is hidden is not sent", async ({ node, open }) => {
  const page = await open("dirk", "/start/Claim", phone);
  await page.getByLabel("Nights").fill("31");
  await page.getByLabel("First day").fill("31/01/2027");
  await page.getByLabel("Exchange rate").fill("1,5");
  await page.getByLabel("Invoice").fill("<a>");
  await page.getByLabel("Notes").focus();
  await expect(page.getByLabel("Nights")).toHaveAccessibleDescription("Must be at most 30.");
  await expect(page.getByLabel("First day")).toHaveAccessibleDescription("Type a date, such as 01/31/2027.");
  await expect(page.getByLabel("Exchange rate")).toHaveAccessibleDescription("Type a number, such as 1,234.56.");
  await expect(page.getByLabel("Invoice")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByLabel("Purpose")).not.toHaveAttribute("aria-invalid", "true");

  await group(page, "Expenses").getByRole("button", { name: "Add" }).click();
  await page.getByRole("button", { name: "Send request" }).click();
  await expect(page.getByLabel("Purpose")).toBeFocused();
  await expect(page.getByLabel("What")).toHaveAccessibleDescription("Fill this in.");
  await expectAccessible(page);

  for (const label of ["Nights", "Exchange rate", "Invoice"]) await page.getByLabel(label).clear();
  await page.getByLabel("Purpose").fill("Bergen");
  await page.getByLabel("First day").fill("2027-01-31");
  await page.getByLabel("What").fill("Yacht");
  await page.getByLabel("Amount").fill("-1");
  await expect(page.getByLabel("Amount")).toHaveAccessibleDescription("Must be at least 0.");
  await page.getByLabel("Amount").fill("100,000.01");
  await expect(page.getByRole("alert")).toHaveText("A claim may be at most 100000.");

  await page.getByLabel("Amount").fill("10");
  await pick(page, "Travelled by", "Car");
  await page.getByLabel("Distance").fill("500");
  await pick(page, "Travelled by", "Plane");
  expect(await claim(node, await send(page), "km mode")).toEqual({ km: null, mode: "PLANE" });
});

test("a draft follows its user, and nobody else", async ({ node, open }) => {
  const page = await open("otto", "/start/Claim");
  await page.getByLabel("Purpose").fill("Half a thought");
  await page.getByLabel("Nights").fill("a few");
  await expect(page.getByText("Draft saved")).toBeVisible();

  const { id: foreign } = await claimToDecide(node, { purpose: "Not for Otto" });
  const elsewhere = await open("otto", `/start/Claim?copy=${foreign}`);
  await expect(elsewhere.getByText("The request to copy was not found.")).toBeVisible();
  await expect(elsewhere.getByLabel("Purpose")).toHaveValue("Half a thought");
  await expect(elsewhere.getByLabel("Nights")).toHaveValue("a few");
  await expect((await open("chris", "/start/Claim")).getByLabel("Purpose")).toHaveValue("");

  await elsewhere.getByRole("button", { name: "Discard draft" }).click();
  await expect(elsewhere.getByLabel("Purpose")).toHaveValue("");
  expect(await (await node.as("otto")).get("{ routeslipStartDrafts { process } }")).toEqual([]);
});

test("a field that references a table looks its rows up", async ({ dev, open }) => {
  const { node, output } = await dev();
  execFileSync("psql", [
    /postgres:\/\/\S+/.exec(output())?.[0] ?? "",
    "-c",
    `create table public.suppliers (supplier_id int primary key, name text, city text);
     insert into public.suppliers select n, 'Supplier ' || n, 'Town' from generate_series(1, 500) n union select 900, 'Fjord Cycles', 'Bergen';
     create table public.bins (aisle text, shelf int, name text, primary key (aisle, shelf));
     insert into public.bins values ('A', 1, 'Bolts'), ('A', 2, 'Chains');`,
  ]);
  await node.deploy(
    "stock",
    "{ smartobject: Supplier, table: public.suppliers, access: { view: [alice, bob] } }",
    "{ smartobject: Bin, table: public.bins, access: { view: [alice, bob] } }",
    `process: Restock
data:
  supplierId: { type: Int, required: true, label: Supplier, references: Supplier }
  place: { type: Object, fields: { aisle: String, shelf: Int }, references: Bin }
activities: { Order: { destinations: [bob], events: [{ client: Place, actions: [done] }] } }`,
  );
  const page = await open("alice", "/start/Restock", { node });
  await page.getByRole("combobox", { name: "Supplier" }).fill("fjord");
  await page.getByRole("option", { name: "900 · Fjord Cycles · Bergen" }).click();
  await pick(page, "Place", /Chains/);
  await expectAccessible(page);
  await send(page);

  const { nodes } = await (await node.as("bob")).get<{ nodes: { id: string }[] }>("{ restockWorklist { nodes { id } } }");
  const task = await open("bob", `/tasks/${nodes[0]?.id}`, { node });
  await expect(task.getByRole("definition")).toHaveText(["900 · Fjord Cycles · Bergen", "A · 2 · Chains"]);
});

import type { Page } from "@playwright/test";

import { expect, expectAccessible, phone, test } from "./harness";
import { claim, claimToDecide, deployClaims } from "./projects/claim";

test.beforeAll(({ node }) => deployClaims(node));

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function choose(page: Page, operation: string) {
  await button(page, "More for this task").click();
  await page.getByRole("menuitem", { name: operation }).click();
}

test("a task shows text as text, marks what an action needs, and keeps a draft", async ({ node, open }) => {
  const markup = "<b>Lisbon</b><script>alert(1)</script>";
  const { id, task } = await claimToDecide(node, {
    purpose: markup,
    notes: markup,
    lines: [{ what: markup, amount: "12345.6789012345678901" }],
    form: "https://forms.example.com/1",
  });
  const page = await open("dora", `/tasks/${task}`, { locale: "nl-NL" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.getByRole("note")).toContainText(`Compare "${markup}" with the receipts.`);
  await expect(page.getByRole("row").last().getByRole("cell")).toHaveText([markup, "12.345,6789012345678901"]);
  await expect(page.locator("main b, main script")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Open the form" })).toHaveAttribute("href", "https://forms.example.com/1");

  await button(page, "Reject").click();
  await expect(page.getByLabel("Reason")).toBeFocused();
  await expect(page.getByLabel("Reason")).toHaveAccessibleDescription("Fill this in.");
  await expectAccessible(page);

  await page.getByLabel("Granted").fill("9.007.199.254.740.993,10");
  await page.getByLabel("Comment").fill("First thoughts");
  await button(page, "Save draft").click();
  await expect(page.getByText("Taken by you")).toBeVisible();

  const later = await open("dora", `/tasks/${task}`, phone);
  await expect(later.getByLabel("Granted")).toHaveValue("9,007,199,254,740,993.10");
  await expect(later.getByLabel("Comment")).toHaveValue("First thoughts");
  await expectAccessible(later);
  await later.getByLabel("Comment").clear();
  await button(later, "Approve").click();
  await expect(later.getByRole("heading", { level: 1 })).toHaveText("Inbox");
  expect(await claim(node, id, "_state granted _slip { comment }")).toEqual({
    _state: "COMPLETED",
    granted: "9007199254740993.10",
    _slip: [{ comment: null }, { comment: null }],
  });
});

test("what was typed stays when the data changes", async ({ node, open }) => {
  const { id, task } = await claimToDecide(node, { purpose: "Oslo", nights: 2 });
  const page = await open("dora", `/tasks/${task}`);
  await page.getByLabel("Granted").fill("80.50");
  await node.root.get("mutation ($id: ID!) { claimUpdate(id: $id, input: { nights: 9 }) { id } }", { id });

  const [refusal] = await Promise.all([
    page.waitForResponse((response) => !!response.request().postData()?.includes("taskAct")),
    button(page, "Approve").click(),
  ]);
  expect(await refusal.text()).toContain("CONFLICT");
  await expect(page.getByRole("alert")).toContainText("Nights: from 2 to 9");
  await expect(page.getByLabel("Granted")).toHaveValue("80.50");
  await expectAccessible(page);

  await button(page, "Approve").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Inbox");
  expect(await claim(node, id, "granted nights")).toEqual({ granted: "80.50", nights: 9 });
});

test("what was typed stays when a colleague was first", async ({ node, open }) => {
  const { id, task } = await claimToDecide(node, { purpose: "Ghent" });
  const page = await open("dora", `/tasks/${task}`);
  await page.getByLabel("Granted").fill("12");
  await page.getByLabel("Comment").fill("A long argument");
  await (await node.as("dirk")).act(id, "approve");

  await expect(page.getByRole("alert")).toContainText("Someone else was first");
  await expect(page.getByLabel("Granted")).toHaveValue("12");
  await expect(page.getByLabel("Comment")).toHaveValue("A long argument");
  await expect(button(page, "Approve")).toBeHidden();
  await expectAccessible(page);

  await expect((await open("clara", `/tasks/${task}`)).getByRole("alert")).toContainText("Dirk Maas has completed this task");
  await expect((await open("otto", `/tasks/${task}`)).getByText("There is no such task")).toBeVisible();
});

test("a task is snoozed, woken, handed over and sent back", async ({ node, open }) => {
  const { id, task } = await claimToDecide(node, { purpose: "Turin" });
  const page = await open("dora", `/tasks/${task}`);
  await choose(page, "Snooze");
  await page.getByLabel("Until").fill("01/01/2020 9:00 am");
  await button(page, "Snooze").click();
  await expect(page.getByLabel("Until")).toHaveAccessibleDescription("Must be in the future.");
  await expectAccessible(page);
  await button(page, "In a week").click();
  await button(page, "Snooze").click();
  await page.getByText("Snoozed", { exact: true }).click();
  await page.getByRole("row", { name: "Turin" }).getByRole("button", { name: "Wake" }).click();
  await expect(page.getByText("Nothing is snoozed")).toBeVisible();

  await page.goto(`/tasks/${task}`);
  await choose(page, "Hand over");
  await page.getByRole("dialog").getByPlaceholder("Search by name").fill("reyes");
  await page.getByRole("option", { name: "Otto Reyes" }).click();
  await button(page, "Hand over").click();
  await expect(page.getByText("The task is handed over.")).toBeVisible();

  const ottos = await open("otto", `/tasks/${task}`);
  await choose(ottos, "Send back");
  await button(ottos, "Send back").click();
  await expect(ottos.getByText("You are all caught up")).toBeVisible();
  expect(await claim(node, id, "_tasks { _activity }")).toEqual({ _tasks: [{ _activity: "Check" }] });
});

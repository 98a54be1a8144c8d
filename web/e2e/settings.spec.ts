import { expect, expectAccessible, test } from "./harness";

test.beforeAll(({ node }) =>
  node.deploy(
    "errands",
    `process: Errand
activities:
  Run: { destinations: [ada], events: [{ client: Run, actions: [done] }] }`,
    "directory: { users: { ada: { name: Ada Away, email: ada@example.com }, sam: { name: Sam Standin } } }",
  ),
);

test("out of office gives a stand-in one's tasks until it is ended", async ({ node, open }) => {
  const sam = await node.as("sam");
  await sam.start("Errand");
  const tasksOfSam = async () => (await sam.get<{ totalCount: number }>("{ worklist { totalCount } }")).totalCount;
  const page = await open("ada", "/settings");
  await page.getByRole("button", { name: "Set absence" }).click();
  await expect(page.getByText("Choose who stands in for you.")).toBeVisible();
  await page.getByLabel("Last day").fill("2001-01-01");
  await expect(page.getByText("It must not be before the first day.")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("combobox", { name: "Stand-in" }).fill("standin");
  await page.getByRole("option", { name: "Sam Standin" }).click();
  await page.getByLabel("Last day").fill("2099-07-31");
  await page.getByRole("button", { name: "Set absence" }).click();
  await expect(page.getByText(/Sam Standin stands in for you from .* through Jul 31, 2099/)).toBeVisible();
  // The last day counts whole, in the user's zone.
  expect(await (await node.as("ada")).get("{ me { outOfOffice { until } } }")).toEqual({ outOfOffice: { until: "2099-07-31T22:00:00Z" } });
  await expect.poll(tasksOfSam).toBe(1);
  await page.getByRole("button", { name: "End absence" }).click();
  await expect.poll(tasksOfSam).toBe(0);
});

test("a notification sends mail until it is removed", async ({ node, open }) => {
  const page = await open("ada", "/settings");
  await page.getByRole("button", { name: "Add a notification" }).click();
  await page.getByRole("combobox", { name: "Process" }).selectOption("Errand");
  await page.getByLabel("Only requests that I started").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText("At once · A request is completed")).toBeVisible();

  const ada = await node.as("ada");
  const { id } = await ada.start("Errand");
  await ada.act(id, "done");
  await expect.poll(async () => JSON.stringify(await node.root.admin("{ mail { to body } }"))).toContain(id);
  await page.getByRole("button", { name: "Remove Errand, your own" }).click();
  await expect.poll(() => ada.get("{ notificationSubscriptions { id } }")).toEqual([]);

  await expect((await open("sam", "/settings")).getByText("the directory has no address for you")).toBeVisible();
});

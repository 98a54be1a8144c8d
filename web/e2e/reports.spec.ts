import { readFile } from "node:fs/promises";

import { expect, expectAccessible, test } from "./harness";
import { actInTurn, deployPurchase, startPurchase } from "./projects/purchase";

test.beforeAll(async ({ node }) => {
  await deployPurchase(node, "Outlay");
  const start = (category: string, price: string) => startPurchase(node, { category, price }, "Outlay");
  await start("HARDWARE", "90071992547409931.01");
  await start("HARDWARE", "0.01");
  await actInTurn(node, await start("SOFTWARE", "0.10"), { max: "reject" });
});

test("reports give volume, exact totals by any field, and the time in each step", async ({ open }) => {
  const page = await open("cora", "/reports?process=Outlay");
  await expect(page.getByRole("definition")).toHaveText(["3", "2", "1", "0", "0"]);
  const volume = page.getByRole("region", { name: "Volume over time" });
  await expect(volume.locator(".recharts-bar-rectangle path")).toHaveCount(2);

  const totals = page.getByRole("region", { name: "Totals" });
  const cells = (row: string) => totals.getByRole("row", { name: new RegExp(`^${row} `) }).getByRole("cell");
  await expect(cells("Hardware")).toHaveText([
    "2",
    "90,071,992,547,409,931.02",
    "45,035,996,273,704,965.51",
    "0.01",
    "90,071,992,547,409,931.01",
  ]);
  await expect(cells("All").nth(1)).toHaveText("90,071,992,547,409,931.12");
  await expect(totals.getByLabel("Total of").getByRole("option")).toHaveText(["Count only", "Price", "Parts"]);

  const times = page.getByRole("region", { name: "Time in each step" });
  await expect(times.locator("svg g", { hasText: "Approval" })).toContainText("2 open");
  await times.getByRole("switch", { name: "By person" }).check();
  await expect(times.getByRole("row", { name: "Max Okafor" }).getByRole("cell").first()).toHaveText("1");
  await expectAccessible(page);

  await volume.getByText("Table", { exact: true }).click();
  await expect(volume.getByRole("row").nth(1).getByRole("cell")).toHaveText(["3", "1"]);
  await totals.getByLabel("Group by").selectOption("Requester");
  await totals.getByLabel("Total of").selectOption("Parts");
  await page.reload();
  await expect(cells("Pia Novak").nth(1)).toHaveText("3");
  await totals.getByLabel("Group by").selectOption("Needed by, by month");
  await expect(cells("Mar 2030").first()).toHaveText("3");

  const download = page.waitForEvent("download");
  await totals.getByRole("link", { name: "Export" }).click();
  expect((await readFile(await (await download).path())).includes("xl/worksheets/sheet1.xml")).toBe(true);
});

test("reports count only what the user may view, and write numbers as their locale does", async ({ open }) => {
  const stranger = await open("omar", "/reports?process=Outlay&days=30");
  await expect(stranger.getByText("No request was started in this period.")).toBeVisible();
  const steward = await open("stan", "/reports?process=Outlay&days=7&of=discount", { locale: "de-DE" });
  await expect(steward.getByRole("row", { name: /^All / }).getByRole("cell").nth(1)).toHaveText("37,5");
});

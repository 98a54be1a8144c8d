import { expect, expectAccessible, test } from "./harness";
import { deployPurchase } from "./projects/purchase";

test("each process has a page with its diagram, its steps and the fields that one may see", async ({ node, open }) => {
  await deployPurchase(node);
  const page = await open("pia", "/processes");
  await expect(page.getByRole("link", { name: "Leave request" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("PURCH");
  await expect(page.getByRole("link", { name: "Leave request" })).toBeHidden();
  await page.getByRole("link", { name: "Purchase", exact: true }).click();

  await expect(page.getByRole("group", { name: "Diagram" })).toContainText("Lost: to Rejected. When late: to Rejected.");
  await expect(page.getByRole("region", { name: "Steps" })).toContainText("Board, side by side");
  await expect(page.getByRole("region", { name: "Data" })).toContainText("Hardware, Software, Furniture");
  await expect(page.getByRole("region", { name: "Data" })).not.toContainText("Discount");
  await expectAccessible(page);

  await page.goto("/processes/Absent");
  await expect(page.getByText("There is no such process")).toBeVisible();
});

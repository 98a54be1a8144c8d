import { expect, expectAccessible, phone, test } from "./harness";
import { actInTurn, deployPurchase, startPurchase } from "./projects/purchase";

test.beforeAll(async ({ node }) => {
  await deployPurchase(node, "Supply");
  await startPurchase(node, { item: "Chair", price: "90" }, "Supply");
  await startPurchase(node, { item: "Desk", price: "400" }, "Supply");
  await actInTurn(node, await startPurchase(node, { item: "Sofa", price: "900" }, "Supply"), { max: "reject" });
});

test("my requests show how far each has come, and filter on their data", async ({ open }) => {
  const page = await open("pia", "/requests?process=Supply");
  const links = page.getByRole("main").getByRole("link");
  await expect(links).toHaveText([/Sofa/, /Desk/, /Chair/]);
  await expect(page.getByRole("row", { name: "Desk" })).toHaveText(/At Approval.*400.*In progress/);
  await expectAccessible(page);
  await page.goto("/requests?process=Supply&_state.in=ACTIVE&price.gte=100");
  await expect(links).toHaveText([/Desk/]);
  await page.getByRole("searchbox").fill("nothing like it");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await links.filter({ hasText: "Sofa" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sofa for Pia Novak");
});

test("all requests are those that one may view", async ({ open }) => {
  const controller = await open("cora", "/requests?process=Supply", phone);
  await expect(controller.getByText("No requests yet")).toBeVisible();
  await controller.getByText("All I may view").click();
  await expect(controller.getByText("3 requests")).toBeVisible();
  await expectAccessible(controller);
  await expect((await open("omar", "/requests?process=Supply&whose=all")).getByText("No requests yet")).toBeVisible();
});

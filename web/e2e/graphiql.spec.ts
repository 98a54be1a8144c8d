import type { Page } from "@playwright/test";
import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery, parse, validate } from "graphql";

import { expect, expectAccessible, test } from "./harness";

test.beforeAll(({ node }) =>
  node.deploy(
    "explorer",
    `process: Parcel
data:
  weight: { type: Decimal, required: true, min: 2 }
  size: { type: Enum, values: [S, L], required: true }
  stops: { type: Object, list: true, required: true, fields: { day: { type: Date, required: true }, by: { type: User, required: true } } }
activities: { Sorting: { destinations: [gina], events: [{ client: Sort, actions: [sorted] }] } }`,
    `process: Bare
smartobjects: { process: false, clientEvents: false, reporting: false }
activities: { Only: { destinations: [gina], events: [{ client: Look, actions: [seen] }] } }`,
    "directory: { users: { gina: { admin: true } } }",
  ),
);

async function run(page: Page, operation: string) {
  await page.getByRole("button", { name: /^Execute query/ }).click();
  await page.getByRole("menuitem", { name: operation }).click();
}

const typed = (page: Page) =>
  page
    .locator(".graphiql-query-editor .CodeMirror")
    .evaluate((editor) => (editor as unknown as { CodeMirror: { getValue(): string } }).CodeMirror.getValue());

test("GraphiQL runs a process's example as the user", async ({ open, node }) => {
  const page = await open("gina", "/graphiql?example=Parcel");
  const result = page.getByRole("region", { name: "Result Window" });
  await expect.poll(() => typed(page)).toContain("parcelStart");
  await run(page, "Start");
  await expect(result).toContainText("_folio");
  await run(page, "ParcelWorklist");
  await expect(result).toContainText('"weight": "2"');
  await expectAccessible(page);

  await run(page, "Follow");
  await expect(async () => {
    await node.root.start("Parcel", { weight: 3, size: "S", stops: [] });
    await expect(result).toContainText("TASK_CREATED", { timeout: 2000 });
  }).toPass();

  await page.getByLabel("Example").selectOption("Admin API");
  await expect.poll(() => typed(page)).toContain("deployments");
  await page.getByRole("button", { name: /^Execute query/ }).click();
  await expect(result).toContainText("explorer");
});

test("each process's example fits the schema", async ({ open, node }) => {
  const __schema = await node.root.get<IntrospectionQuery["__schema"]>(getIntrospectionQuery());
  const schema = buildClientSchema({ __schema });
  const page = await open("gina", "/graphiql");
  await expect.poll(() => typed(page)).toContain("MyWork");
  for (const process of ["Bare", "OrderApproval", "EquipmentRequest", "LeaveRequest"]) {
    await page.getByLabel("Example").selectOption(process);
    await expect.poll(() => typed(page)).toContain(`${process}Worklist`);
    expect(validate(schema, parse(await typed(page)))).toEqual([]);
  }
});

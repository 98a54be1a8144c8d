// Whole processes, from the start form to the end, with every step taken in a user's own window.

import type { Page } from "@playwright/test";

import { expect, type Node, type Open, shared, test } from "./harness";
import { deployPurchase } from "./projects/purchase";

type Values = Record<string, string>;

async function fill(page: Page, values: Values) {
  for (const [label, value] of Object.entries(values)) {
    const input = page.getByRole("textbox", { name: label }).or(page.getByRole("combobox", { name: label }));
    if (await input.evaluate((element) => element instanceof HTMLSelectElement)) await input.selectOption(value);
    else await input.fill(value);
  }
}

function journey(open: Open, node: Node, folio: string) {
  async function act(inbox: Page, action: string, values: Values = {}) {
    await inbox.getByRole("link", { name: folio }).click();
    await expect(inbox.getByRole("heading", { level: 1, name: folio })).toBeVisible();
    await fill(inbox, values);
    await inbox.getByRole("button", { name: action, exact: true }).click();
    await expect(inbox.getByRole("heading", { level: 1, name: "Inbox" })).toBeVisible();
  }
  return {
    act,
    /** Gives the page of the new request, which stays open and is never reloaded. */
    async start(user: string, process: string, values: Values) {
      const page = await open(user, "/start", { node });
      await page.getByRole("link", { name: process }).first().click();
      await fill(page, values);
      await page.getByRole("button", { name: "Send request" }).click();
      await expect(page.getByRole("heading", { level: 1, name: folio })).toBeVisible();
      return page;
    },
    async as(user: string, action: string, values?: Values) {
      const inbox = await open(user, "/", { node });
      await act(inbox, action, values);
      await inbox.close();
    },
  };
}

async function expectEnd(request: Page, details: RegExp, slip: RegExp) {
  await expect(request.getByRole("region", { name: "History" }).getByRole("listitem").first()).toContainText("Completed");
  await expect(request.getByRole("region", { name: "Details" })).toHaveText(details);
  await expect(request.getByRole("region", { name: "Routing slip" })).toHaveText(slip);
}

async function approveAnOrder(open: Open, node: Node) {
  const order = journey(open, node, "Order 77001");
  const [bob, carol] = [await open("bob", "/", { node }), await open("carol", "/", { node })];
  for (const inbox of [bob, carol])
    await expect(
      inbox
        .getByRole("link", { name: /^Order \d/ })
        .first()
        .or(inbox.getByText("You are all caught up")),
    ).toBeVisible();
  const request = await order.start("alice", "Order approval", { "Order ID": "77001", Amount: "1,250.10", Customer: "Fjord Cycles" });
  await expect(carol.getByRole("link", { name: "Order 77001" })).toBeVisible();
  await order.act(bob, "Approve", { Amount: "1,200.10", Comment: "With the discount" });
  await expect(carol.getByRole("link", { name: "Order 77001" })).toBeHidden();
  await expectEnd(request, /1,200\.10.*Statusapproved/, /Alice Example.*Bob ExampleApprove.*With the discount/);

  const auditor = await open("erin", "/requests?whose=all&q=77001", { node });
  await expect(auditor.getByRole("row", { name: "Order 77001" })).toContainText("Completed");
}

test("the built-in order is started, arrives live with both managers, and is approved", ({ open, node }) => approveAnOrder(open, node));

test("so is the order of ../shared/examples", async ({ open, dev }) => approveAnOrder(open, (await dev(shared("examples/orders"))).node));

test("a trip of ../shared/examples passes two approvers and a vote, and is booked and paid", async ({ open, dev }) => {
  const { node } = await dev(shared("examples/travel"));
  const trip = journey(open, node, "Alice Example to Lisbon");
  const request = await trip.start("alice", "Travel request", { Destination: "Lisbon", Departure: "05/17/2030", Cost: "7,500" });
  await trip.as("bob", "Approve");
  await trip.as("tina", "Approve");
  await trip.as("cam", "Oppose", { Reason: "Too dear" });
  await trip.as("fay", "Support");
  await trip.as("cleo", "Support");
  await trip.as("desk", "Booked", { "Booking code": "LIS-42" });
  await trip.as("ledger", "Paid");
  await expectEnd(
    request,
    /May 17, 2030.*LIS-42.*booked/,
    /Bob ExampleApprove.*tinaApprove.*camOppose.*faySupport.*cleoSupport.*deskBooked.*ledgerPaid/,
  );
  await expect(request.getByRole("region", { name: "History" })).toContainText("ReasonToo dear");
});

test("a purchase passes two approvers and a vote, and is ordered and paid", async ({ open, node }) => {
  await deployPurchase(node);
  const purchase = journey(open, node, "Server rack for Pia Novak");
  const request = await purchase.start("pia", "Purchase", { Item: "Server rack", "Needed by": "05/17/2030", Price: "7,500" });
  await purchase.as("max", "Approve");
  await purchase.as("hana", "Approve");
  await purchase.as("bea", "Oppose", { Reason: "Too dear" });
  await purchase.as("bo", "Support");
  await purchase.as("bram", "Support");
  await purchase.as("tess", "Paid");
  await purchase.as("omar", "Ordered", { "Order code": "PO-42" });
  await expectEnd(
    request,
    /PO-42.*ordered/,
    /Max OkaforApprove.*Hana SatoApprove.*Bea LindOppose.*Bram VisserSupport.*Tess MoreauPaid.*Omar AzizOrdered/,
  );
});

test("a leave request is sent back, revised and granted", async ({ open, node }) => {
  // The inbox must also cope with a process that has no work for people.
  await node.deploy("unattended", "process: Unattended\nactivities: { Rest: { events: [{ wait: 1h }] } }");
  const leave = journey(open, node, "Alice Example, from 2030-08-05");
  const request = await leave.start("alice", "Leave request", { "First day": "08/05/2030", Days: "20" });
  await leave.as("bob", "Send back", { Reason: "Two weeks at most" });
  await leave.as("alice", "Resubmit", { Days: "10" });
  await leave.as("bob", "Grant");
  await expectEnd(request, /Days10.*GrantedYes/, /Bob ExampleSend back.*Alice ExampleResubmit.*Bob ExampleGrant/);
  await expect(request.getByRole("group", { name: "Diagram" })).toContainText("Decision. Visited 2 times");
});

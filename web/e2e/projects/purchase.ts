import { readFile } from "node:fs/promises";
import path from "node:path";

import type { Node } from "../harness";

/** Deploys purchase.yaml, with its process under a name that keeps a test's instances apart from those of others. */
export async function deployPurchase(node: Node, process = "Purchase"): Promise<void> {
  const text = await readFile(path.join(import.meta.dirname, "purchase.yaml"), "utf8");
  await node.deploy("purchase", text.replace("process: Purchase", `process: ${process}`));
}

export async function startPurchase(node: Node, data: Record<string, unknown> = {}, process = "Purchase"): Promise<string> {
  const pia = await node.as("pia");
  return (await pia.start(process, { item: "Laptop", neededBy: "2030-03-01", price: "1200.50", ...data })).id;
}

/** Has each user take an action, in turn. */
export async function actInTurn(node: Node, instance: string, actions: Record<string, string>): Promise<void> {
  for (const [user, action] of Object.entries(actions)) {
    await (await node.as(user)).act(instance, action, action === "ordered" ? { data: { orderCode: "PO-1" } } : {});
  }
}

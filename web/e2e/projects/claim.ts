import { readFileSync } from "node:fs";

import type { Node } from "../harness";

/** Deploys a process with a datafield of every type. */
export const deployClaims = (node: Node) => node.deploy("claims", readFileSync(new URL("claim.yaml", import.meta.url), "utf8"));

/** Starts a claim of clara's, and takes it to the task that dora and dirk share. */
export async function claimToDecide(node: Node, data: Record<string, unknown>): Promise<{ id: string; task: string }> {
  const { id } = await (await node.as("clara")).start("Claim", { day: "2027-03-01", ...data });
  await (await node.as("chris")).act(id, "pass");
  const { _tasks } = await node.root.get<{ _tasks: { id: string }[] }>("query ($id: ID!) { instance(id: $id) { _tasks { id } } }", { id });
  return { id, task: _tasks[0]?.id ?? "" };
}

export const claim = (node: Node, id: string | undefined, selection: string) =>
  node.root.get(`query ($id: ID!) { claim(id: $id) { ${selection} } }`, { id });

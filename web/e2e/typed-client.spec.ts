import { execFile, spawn } from "node:child_process";
import { cp, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";

import { binary, expect, root, test } from "./harness";

async function blocks(language: string): Promise<string[]> {
  const page = await readFile(path.join(root, "docs/api/typed-client.md"), "utf8");
  return [...page.matchAll(new RegExp("^```" + language + "\n(.*?)^```", "gms"))].map((match) => match[1] ?? "");
}

test("the manual's typed client compiles, follows a worklist, and notices a renamed field", async ({ node }, testInfo) => {
  // The folder is within the repository, whose packages stand in for those that the page installs.
  const folder = testInfo.outputPath();
  const [[config = ""], [program = ""], [, commands = ""]] = await Promise.all([blocks("yml"), blocks("ts"), blocks("sh")]);
  await cp(path.join(root, "examples/orders"), path.join(folder, "orders"), { recursive: true });
  const files = { "package.json": `{ "type": "module" }`, "codegen.yml": config, "worklist.ts": program };
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(path.join(folder, name), text)));
  const build = () =>
    promisify(execFile)("bash", ["-ec", `routeslip() { "$0" "$@"; }\n${commands}`, binary()], {
      cwd: folder,
      env: { ...process.env, npm_config_offline: "true" },
    }).then(
      () => "built",
      (error: { stdout: string; stderr: string }) => error.stdout + error.stderr,
    );
  expect(await build()).toBe("built");

  const [alice, carol] = await Promise.all([node.as("alice"), node.as("carol")]);
  const client = spawn(process.execPath, ["worklist.js", `${node.url.replace("http", "ws")}/graphql`, carol.key], { cwd: folder });
  let output = "";
  for (const stream of [client.stdout, client.stderr])
    stream.on("data", (text: Buffer) => (output += stripVTControlCharacters(text.toString())));
  const newestList = () => output.slice(output.lastIndexOf("["));
  try {
    await expect.poll(newestList).toMatch(/'Order \d+: [\d.]+'/);
    const { id } = await alice.start("OrderApproval", { orderId: 4711, amount: "90071992547409931.10" });
    await expect.poll(newestList).toContain("Order 4711: 90071992547409931.1");
    await carol.act(id, "approve");
    await expect.poll(newestList).not.toContain("Order 4711");
  } finally {
    client.kill();
  }

  const definition = path.join(folder, "orders/order-approval.yaml");
  await writeFile(definition, (await readFile(definition, "utf8")).replaceAll("amount", "total"));
  expect(await build()).toContain(`Cannot query field "amount"`);
});

import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import path from "node:path";

import { root, startDev, temporaryFolder } from "./program";

/**
 * Builds the binary, and starts the node that the tests share. BROWSER_TEST_BINARY names a binary to
 * use instead, and BROWSER_TEST_URL with BROWSER_TEST_KEY (an administrator's) a node.
 */
export default async function setup(): Promise<() => Promise<void>> {
  const folder = await temporaryFolder();
  if (!process.env.BROWSER_TEST_BINARY) {
    process.env.BROWSER_TEST_BINARY = path.join(folder, "routeslip");
    execFileSync("go", ["build", "-o", process.env.BROWSER_TEST_BINARY, "./cmd/routeslip"], { cwd: root, stdio: "inherit" });
  }
  const dev = process.env.BROWSER_TEST_URL ? undefined : await startDev();
  if (dev) {
    process.env.BROWSER_TEST_URL = dev.node.url;
    process.env.BROWSER_TEST_KEY = dev.node.root.key;
  }
  return async () => {
    await dev?.stop();
    await rm(folder, { recursive: true, force: true });
  };
}

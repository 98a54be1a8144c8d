import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { Node } from "./node";

/** The root of the repository. */
export const root = path.resolve(import.meta.dirname, "../../..");

/** A folder that PostgreSQL can reach, even if it runs as another user than the tests. */
export async function temporaryFolder(): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), "routeslip-browser-"));
  await chmod(folder, 0o755);
  return folder;
}

/** The path of the built binary. */
export function binary(): string {
  const built = process.env.BROWSER_TEST_BINARY;
  if (!built) throw new Error("the global setup has not built routeslip");
  return built;
}

// A developer's own settings must not point a test at their database or mail server.
const environment = () => Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("ROUTESLIP_")));

/** Runs a command of the built binary to its end, and gives its output. */
export async function routeslip(...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(binary(), args, { env: environment(), maxBuffer: 64 << 20 });
  return stdout;
}

export interface Dev {
  node: Node;
  /** All that it has printed so far. */
  output: () => string;
  stop: () => Promise<void>;
}

/** Starts `routeslip dev` with a database of its own, on a free port unless the arguments name one. */
export async function startDev(...args: string[]): Promise<Dev> {
  const data = await temporaryFolder();
  const listen = args.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const child = spawn(binary(), ["dev", "--data", data, ...listen, ...args], { env: environment() });
  const ended = once(child, "exit");
  let output = "";
  const stop = async () => {
    child.kill("SIGINT");
    await ended;
    await rm(data, { recursive: true, force: true });
  };
  try {
    const url = await new Promise<string>((resolve, reject) => {
      const read = (text: Buffer) => {
        output += text.toString();
        const address = /(http:\/\/[\w.:]+)\/graphql/.exec(output)?.[1];
        if (address) resolve(address);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      ended.then(() => reject(new Error(`routeslip dev ended:\n${output}`)), reject);
    });
    const key = await routeslip("token", "dev", "--admin", "--data", data);
    return { node: new Node(url, key.trim()), output: () => output, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

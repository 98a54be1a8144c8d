import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "vite";

const mantine = path.join(import.meta.dirname, "node_modules/@mantine");
const matches = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1] ?? match[0]);

function sourcesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.(tsx?|mjs)$/.test(name));
  return names.map((name) => readFileSync(path.join(folder, name), "utf8"));
}

/** The classes of the components that the app or its charts import, and of those that they are made of. */
function usedClasses(): Set<string> {
  const sources = [...sourcesIn(path.join(import.meta.dirname, "src")), ...sourcesIn(path.join(mantine, "charts/esm"))].join("\n");
  const names = new Set(matches(sources, /import \{([^}]*)\} from "@mantine\/core"/g).flatMap((list) => matches(list, /\w+/g)));
  const index = readFileSync(path.join(mantine, "core/esm/index.mjs"), "utf8");
  const files = new Set<string>();
  for (const [, list = "", file = ""] of index.matchAll(/import \{([^}]*)\} from "(\.[^"]*)"/g)) {
    if (matches(list, /\w+/g).some((name) => names.has(name))) files.add(path.join(mantine, "core/esm", file));
  }
  const classes = new Set<string>();
  for (const file of files) {
    const text = readFileSync(file, "utf8");
    for (const name of matches(text, /\bm_[0-9a-f]+/g)) classes.add(name);
    for (const imported of matches(text, /from "(\.[^"]*)"/g)) files.add(path.join(path.dirname(file), imported));
  }
  return classes;
}

/** Leaves the rules of unused components out of Mantine's one style sheet. The others keep their order, on which they depend. */
export function usedStyles(): Plugin {
  return {
    name: "used-styles",
    apply: "build",
    config() {
      const used = usedClasses();
      const isDead = (selector: string) => matches(selector.replace(/:(not|is|where|has)\(.*\)/, ""), /\bm_[0-9a-f]+/g).some((name) => !used.has(name));
      const Rule = (rule: { selectors: string[]; source?: { input: { file?: string } }; remove: () => unknown }) => {
        if (rule.source?.input.file?.endsWith("@mantine/core/styles.css") && rule.selectors.every(isDead)) rule.remove();
      };
      return { css: { postcss: { plugins: [{ postcssPlugin: "used-styles", Rule }] } } };
    },
  };
}

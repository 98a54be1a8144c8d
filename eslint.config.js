import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["web/dist", "web/e2e/out", "web/src/gql", "web/src/gql-admin"]),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  // Code modules have the names that scripts have.
  { files: ["engine/**/testdata/*.js", "cmd/routeslip/testdata/stored/project/*.js"], languageOptions: { globals: { decimal: "readonly" } } },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }] },
  },
  { files: ["web/src/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  // Playwright reads a fixture's needs from its pattern, so one with none has an empty pattern.
  { files: ["web/e2e/**"], rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
);

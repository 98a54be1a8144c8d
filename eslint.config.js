import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // Code modules have the names that scripts have.
  { files: ["engine/**/testdata/*.js"], languageOptions: { globals: { decimal: "readonly" } } },
];

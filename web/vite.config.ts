import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { usedStyles } from "./usedStyles.ts";

// The Host header is passed on as it is, so that the node takes these for requests from its own origin.
const node = { target: process.env.ROUTESLIP_URL ?? "http://127.0.0.1:4000", ws: true, changeOrigin: false };

export default defineConfig({
  plugins: [react(), usedStyles()],
  // GraphiQL's style sheet embeds 350 KB of fonts, and the app uses the system's.
  css: { postcss: { plugins: [{ postcssPlugin: "no-fonts", AtRule: { "font-face": (rule) => void rule.remove() } }] } },
  html: { cspNonce: "__NONCE__" },
  // The one large chunk is GraphiQL, which loads only with its page.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false }, chunkSizeWarningLimit: 1000, license: { fileName: "licenses.md" } },
  server: { proxy: { "^/(graphql|admin/graphql|files|export|auth)\\b": node } },
});

import { defineConfig } from "@playwright/test";

import { findChromium } from "./harness/chromium";

export default defineConfig({
  testDir: ".",
  globalSetup: "./harness/setup.ts",
  outputDir: "out/results",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    locale: "en-US",
    timezoneId: "Europe/Amsterdam",
    viewport: { width: 1360, height: 860 },
    actionTimeout: 30_000,
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "screenshots", testMatch: "screenshots.ts" },
  ],
});

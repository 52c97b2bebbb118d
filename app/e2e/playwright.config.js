import { defineConfig } from "@playwright/test";
import { TEST_LAUNCH_OPTIONS } from "./site.js";

export default defineConfig({
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  // The default, half of the cores, is one worker on a two-core machine.
  workers: 2,
  use: {
    actionTimeout: 30_000,
    launchOptions: TEST_LAUNCH_OPTIONS,
    viewport: { width: 1440, height: 900 },
  },
});

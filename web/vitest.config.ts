import { defineConfig } from "vitest/config";
import { scenesPlugins } from "./tools/scenes-plugin.ts";

// No test asserts a time, so the limits only stop one that hangs, and allow for software rendering on a busy machine.
const patience = { testTimeout: 300_000, hookTimeout: 300_000, expect: { poll: { timeout: 120_000, interval: 100 } } };

export default defineConfig({
  test: {
    fileParallelism: false,
    projects: ["unit", "chromium", "engines"].map((name) => ({
      plugins: scenesPlugins(false),
      test: { name, include: [`tests/${name}/*.test.ts`], ...patience },
    })),
  },
});

import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { scenesPlugins } from "./tools/scenes-plugin.ts";

// No test asserts a time, so the limits only stop one that hangs, and allow for software rendering on a busy machine.
const patience = { testTimeout: 300_000, hookTimeout: 300_000, expect: { poll: { timeout: 120_000, interval: 100 } } };

/** The tests in `tests/NAME/`. */
function project(name: string, { files = "*", fileParallelism = true } = {}) {
  const tags = [{ name: "slow", description: "Takes many seconds, so `npm test` leaves it to `npm run test:all`." }];
  const include = [`tests/${name}/${files}.test.ts`];
  return { plugins: scenesPlugins(false), test: { name, include, fileParallelism, tags, ...patience } };
}

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? availableParallelism()),
    projects: [
      project("unit"),
      project("chromium", mode === "quick" ? { files: "{playing,hosting,lessons,lab}" } : {}),
      project("installed", { fileParallelism: false }), // Packing builds the package anew.
      project("engines", { fileParallelism: false }),
    ],
  },
}));

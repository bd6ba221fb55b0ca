// What only the CLI under Node can get wrong.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

test("output that overfills a pipe waits for its reader", () => {
  const words = ["-c", '"$0" "$1" schema | (sleep 2; cat)', process.execPath, join(ROOT, "build/wasm/pleat.mjs")];
  const schema = execFileSync("sh", words, { encoding: "utf8" });
  expect(schema.length).toBeGreaterThan(2 ** 16);
  expect(JSON.parse(schema)).toHaveProperty("definitions");
});

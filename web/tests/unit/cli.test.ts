// What only the CLI under Node can get wrong.
import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, pleat, ROOT } from "../support/cli.ts";

test("output that overfills a pipe waits for its reader", () => {
  const words = ["-c", '"$0" "$1" schema | (sleep 2; cat)', process.execPath, CLI];
  const schema = execFileSync("sh", words, { encoding: "utf8" });
  expect(schema.length).toBeGreaterThan(2 ** 16);
  expect(JSON.parse(schema)).toHaveProperty("definitions");
});

// The race that lets an ExitStatus escape cannot be forced, so one is thrown from Node's event loop instead.
test.each([
  ['{ name: "ExitStatus", status: 0 }', 0],
  ['{ name: "ExitStatus", status: 2 }', 2],
  ['new Error("a crash")', 1],
])("an uncaught %s ends the program with %i", (thrown, status) => {
  const hook = `data:text/javascript,process.once("beforeExit", () => { throw ${thrown}; })`;
  const run = spawnSync(process.execPath, ["--import", hook, CLI, "--version"]);
  expect(run.status).toBe(status);
});

test("compare prints the least gap, which clusters keep wider than averaged zones do", () => {
  const table = pleat(
    ROOT,
    "compare",
    "scenes/sticking-zones.json",
    "--vary",
    "solver.response=huh-clusters,average-zones",
  );
  const [names, ...rows] = table
    .trim()
    .split("\n")
    .map((line) => line.split(/ +/));
  const [clusters, zones] = rows.map((row) => Number(row[names.indexOf("least-gap%")]));
  expect([zones > 100, clusters > zones + 10]).toEqual([true, true]);
});

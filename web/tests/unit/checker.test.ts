// The built command, on folders as a lecturer downloads them.
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { toCsv } from "../../checker/table.ts";
import { writeWork } from "../../src/pages/exercises/work-file.ts";
import { frozen, frozenPath } from "../support/frozen.ts";
import { DIST } from "../support/hosts.ts";
import { solutionOf } from "../support/solutions.ts";

/** A folder with `files` under `in/`, and a copy of the command with nothing else of Pleat near it. */
function deskWith(files: Record<string, string | Uint8Array>): string {
  const desk = mkdtempSync(join(tmpdir(), "pleat-check-"));
  onTestFinished(() => rmSync(desk, { recursive: true }));
  copyFileSync(join(DIST, "pleat-check.mjs"), join(desk, "pleat-check.mjs"));
  mkdirSync(join(desk, "in"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(desk, "in", name)), { recursive: true });
    writeFileSync(join(desk, "in", name), content);
  }
  return desk;
}

function check(desk: string, ...options: string[]): SpawnSyncReturns<string> {
  return spawnSync(process.execPath, ["pleat-check.mjs", ...options], { cwd: desk, encoding: "utf8" });
}

const rowsOf = (csv: string): string[] => csv.trimEnd().split("\r\n").slice(1);
const onDrag = (code: string): string => writeWork({ exercise: "drag", student: "", code });
const DRAG = ["--exercise", frozenPath("exercise.md")];

test("every file gets a row, with its marks or the reason why it has none", () => {
  const right = solutionOf("spring-force");
  const saved = (student: string, code: string): string => writeWork({ exercise: "spring-force", student, code });
  const desk = deskWith({
    "a/work.js": `\uFEFF${saved("Zoë", right).replaceAll("\n", "\r\n")}`,
    "b/work.js": saved("Bo", right.replace(/if \(length === 0\).*/, "")),
    "c/spring-force (1).js": "function springForce() {\n  return [0 0];\n}",
    "d.js": Buffer.from(`\uFEFF${saved("Di", right)}`, "utf16le"),
    "e.pdf": "%PDF",
    "f.js": frozen("work.js"),
    ".DS_Store": "",
  });
  const { status, stderr } = check(desk, "in", "--out", "marks.csv");
  expect([status, stderr]).toEqual([0, "Passed: 1. Failed: 2. Not checked: 3.\n"]);
  expect(rowsOf(readFileSync(join(desk, "marks.csv"), "utf8"))).toEqual([
    '"a/work.js","Zoë","spring-force",5,5,"",""',
    expect.stringMatching(/^"b.work.js","Bo","spring-force",4,5,"Ends at one place give no force",".*NaN/),
    expect.stringMatching(/^"c.*,"","spring-force",0,5,.*"line 2: SyntaxError/),
    expect.stringMatching(/^"d.js",.*"Not checked: it is not UTF-8 text/),
    expect.stringMatching(/^"e.pdf",.*"Not checked: it is not a .js file/),
    expect.stringMatching(/^"f.js","Zoë Müller","drag",.*give its file with --exercise/),
  ]);
});

test("work saved by 0.2 passes a lecturer's exercise written for 0.2", () => {
  const { stdout } = check(deskWith({ "work.js": frozen("work.js") }), "in", ...DRAG);
  expect(rowsOf(stdout)).toEqual(['"work.js","Zoë Müller","drag",1,1,"",""']);
});

test("code gets no files and no network, little memory, and a link is not followed", { tags: "slow" }, () => {
  const desk = deskWith({
    "1.js": onDrag('require("node:fs").writeFileSync("written", "");'),
    "2.js": onDrag('import { writeFileSync } from "node:fs";'),
    "3.js": onDrag('const drag = () => [typeof fetch, typeof process, add.constructor("return typeof process")()];'),
    "4.js": onDrag("for (const all = []; ; ) all.push(new Float64Array(1e6));"),
    "5.js": onDrag("for (;;);"),
  });
  writeFileSync(join(desk, "private.js"), frozen("work.js"));
  symlinkSync("../private.js", join(desk, "in/6.js"));
  expect(rowsOf(check(desk, "in", ...DRAG).stdout)).toEqual(
    [
      /,0,1,.*'require' is not defined/,
      /,0,1,.*SyntaxError/,
      /,0,1,.*\[undefined, undefined, undefined\]/,
      /,0,1,.*more than 128 MB/,
      /,0,1,.*loop that never ends/,
      /^"6.js","",.*it is a link/,
    ].map((row) => expect.stringMatching(row)),
  );
  expect(existsSync(join(desk, "written"))).toBe(false);
});

test("a loop that spends its time in the engine's own functions is ended by the clock", { tags: "slow" }, () => {
  // The count of operations would allow this for days.
  const desk = deskWith({ "slow.js": onDrag("for (const long = new Array(1e6).fill(0); ; ) long.indexOf(1);") });
  const { status, stdout } = check(desk, "in", ...DRAG, "--seconds", "2");
  expect([status, rowsOf(stdout)]).toEqual([0, [expect.stringMatching(/took too long|had not started after 2 s/)]]);
});

test.each([
  ["=1+1", `"'=1+1"`],
  [" \t@SUM(A1)", `"'@SUM(A1)"`],
  ['a";-2', `"a"";'-2"`],
  ["two\r\n+lines\u001b[0m", '"two +lines [0m"'],
  ["Anne-Marie, Jr", '"Anne-Marie, Jr"'],
])("a student's text %j stays text in a spreadsheet", (student, cell) => {
  expect(rowsOf(toCsv([{ student }]))).toEqual([`"",${cell},"","","","",""`]);
});

test.each([
  [["nowhere"], /nowhere: no such folder/],
  [["in", "--out", "in/work.js"], /--out must name a \.csv file/],
  [["in", "--out", "nowhere/marks.csv"], /nowhere\/marks\.csv: there is no such folder/],
  [["in", "--seconds", "soon"], /--seconds must be above 0/],
  [["in", "--exercise", "in/work.js"], /in\/work\.js: it must start with settings/],
])("the command %j is refused with the cause", (options, message) => {
  const { status, stdout, stderr } = check(deskWith({ "work.js": frozen("work.js") }), ...options);
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
});

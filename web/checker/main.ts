// `node pleat-check.mjs FOLDER`: checks the files that students have saved, and writes a CSV of their marks.
// The build makes it one file that needs only Node. docs/exercises.md describes it.
import { existsSync, lstatSync, openAsBlob, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { parseArgs } from "node:util";
import { isMainThread } from "node:worker_threads";
import { exercises as builtIn } from "virtual:exercises";
import { messageOf } from "../src/engine/protocol.ts";
import { readText } from "../src/lib/text-file.ts";
import type { Exercise } from "../src/pages/exercises/exercise.ts";
import { parseExercise } from "../src/pages/exercises/exercise-file.ts";
import { readWorkFile } from "../src/pages/exercises/work-file.ts";
import { type Row, toCsv } from "./table.ts";
import { markInThread, serveMarking } from "./thread.ts";

const USAGE = `usage: node pleat-check.mjs FOLDER [--out FILE.csv] [--exercise FILE.md]... [--seconds N]

Checks every file of saved work in FOLDER and below it, and writes a row for each.
  --out       where the CSV goes; by default to standard output
  --exercise  an exercise of your own, besides the built-in ones
  --seconds   the longest that one file may take; by default 60`;

/** Links are listed and never followed, since one that was handed in could point at the lecturer's own files. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "__MACOSX")
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)]))
    .sort();
}

async function fileAt(path: string, name: string): Promise<File> {
  if (!lstatSync(path).isFile()) throw new Error(`${name}: it is a link, or not a regular file`);
  return new File([await openAsBlob(path)], name);
}

async function readExercise(path: string): Promise<Exercise> {
  const text = await readText(new File([await openAsBlob(path).catch(() => fail(`${path}: no such file`))], path));
  try {
    return parseExercise(basename(path), text);
  } catch (error) {
    return fail(`${path}: ${messageOf(error)}`);
  }
}

function fail(message: string): never {
  throw new Error(message);
}

/** A file that cannot be checked gets a row too, with no marks, so that nobody is overlooked. */
async function rowOf(path: string, file: string, exercises: Exercise[], seconds: number): Promise<Row> {
  const row: Row = { file };
  try {
    if (!/\.(m?js|txt)$/i.test(file)) fail("it is not a .js file");
    const work = await readWorkFile(await fileAt(path, file));
    row.student = work.student;
    const exercise = exercises.find(({ id }) => (work.exercise === null ? file.includes(id) : id === work.exercise));
    row.exercise =
      exercise?.id ?? work.exercise ?? fail('it has no line "// Pleat exercise: ID", and its name has no ID');
    if (!exercise) fail("there is no such exercise; give its file with --exercise");
    const verdicts = await markInThread({ exercise, code: work.code }, seconds);
    const failed = verdicts.filter(({ failure }) => failure);
    return {
      ...row,
      passed: verdicts.length - failed.length,
      checks: verdicts.length,
      failed: failed.map(({ name }) => name).join("; "),
      message: failed[0]?.failure ?? "",
    };
  } catch (error) {
    return { ...row, message: `Not checked: ${messageOf(error).replace(`${file}: `, "")}` };
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: "string" },
      exercise: { type: "string", multiple: true, default: [] },
      seconds: { type: "string", default: "60" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  if (positionals.length !== 1) fail(`name one folder\n${USAGE}`);
  const [folder, seconds] = [positionals[0], Number(values.seconds)];
  if (!(seconds > 0 && seconds <= 86_400))
    fail(`--seconds must be above 0 and at most 86400, and is ${values.seconds}`);
  if (!lstatSync(`${folder}/`, { throwIfNoEntry: false })?.isDirectory()) fail(`${folder}: no such folder`);
  if (values.out && !/\.csv$/i.test(values.out)) fail(`--out must name a .csv file, and is ${values.out}`);
  if (values.out && !existsSync(dirname(values.out))) fail(`${values.out}: there is no such folder to write in`);
  const exercises = [...(await Promise.all(values.exercise.map(readExercise))), ...builtIn];
  const paths = filesIn(folder).filter((path) => !values.out || relative(path, values.out) !== "");
  if (paths.length === 0) fail(`${folder}: there are no files in it`);

  const rows: Row[] = [];
  for (const path of paths) rows.push(await rowOf(path, relative(folder, path), exercises, seconds));
  if (values.out) writeFileSync(values.out, toCsv(rows));
  else process.stdout.write(toCsv(rows));
  const unchecked = rows.filter(({ checks }) => checks === undefined).length;
  const perfect = rows.filter(({ passed, checks }) => checks && passed === checks).length;
  console.error(`Passed: ${perfect}. Failed: ${rows.length - unchecked - perfect}. Not checked: ${unchecked}.`);
}

if (isMainThread) {
  main().catch((error: unknown) => {
    console.error(`pleat-check: ${messageOf(error)}`);
    process.exitCode = 2;
  });
} else {
  void serveMarking();
}

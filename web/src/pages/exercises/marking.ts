// Runs an exercise's checks on a student's code. Each has a sandbox of its own, so neither can change the other.
import * as v from "valibot";
import { causeOf } from "../../script/fault.ts";
import { Sandbox } from "../../script/sandbox.ts";
import type { Exercise } from "./exercise.ts";

/** In the units of `Sandbox.work`, for each check: about a second on a laptop. */
const WORK_PER_CHECK = 4000;
const MAX_POINTS = 20_000;

/** JSON has made null of what was not finite. */
const point = v.pipe(v.array(v.fallback(v.number(), Number.NaN)), v.minLength(2));
const points = v.pipe(v.array(point), v.maxLength(MAX_POINTS));
const axis = v.object({ label: v.string() });
const FigureSchema = v.nullable(
  v.object({
    caption: v.string(),
    marks: v.array(
      v.object({
        kind: v.picklist(["line", "thin", "dashed", "segments", "arrows", "area", "dots", "rings"]),
        tone: v.picklist(["blue", "red", "green", "ink", "faint"]),
        points,
        label: v.optional(v.string()),
      }),
    ),
    chart: v.optional(v.object({ x: axis, y: axis, series: v.array(v.object({ name: v.string(), points })) })),
  }),
);

export type Figure = NonNullable<v.InferOutput<typeof FigureSchema>>;

export interface Verdict {
  name: string;
  /** Null if it has passed. A fault in the student's code starts with its line. */
  failure: string | null;
  /** Of the case that failed. */
  figure: Figure | null;
}

export interface Marks {
  verdicts: Verdict[];
  /** By the student's `console.log`, in the first check that fails or else the first that prints. */
  printed: string[];
}

/** Rejects only if the exercise itself is at fault. `onProgress` is called before each check. */
export async function mark(
  { checks, functions }: Pick<Exercise, "checks" | "functions">,
  code: string,
  onProgress: (verdicts: Verdict[], done: number) => void = () => {},
): Promise<Marks> {
  let student: Sandbox | undefined;
  let studentFault: string | null = null;
  const asStudent = <Value>(action: () => Value): Value => {
    try {
      return action();
    } catch (error) {
      studentFault ??= (error as Error).message;
      throw error;
    }
  };
  // An empty message asks how much work the student's code has done.
  const checker = await Sandbox.open("checks.js", (call) =>
    call === "" ? String(student?.work) : asStudent(() => student?.call("run", call) ?? ""),
  );
  const inChecks = (error: unknown): Error =>
    new Error(`The exercise's checks are at fault: ${(error as Error).message}`);

  let verdicts: Verdict[];
  try {
    checker.allow(WORK_PER_CHECK);
    const names = v.parse(v.array(v.string()), JSON.parse(String(checker.load(checks, []))));
    if (names.length === 0) throw new Error("they never call check()");
    verdicts = names.map((name) => ({ name, failure: null, figure: null }));
  } catch (error) {
    throw inChecks(error);
  }

  let printed: string[] = [];
  for (const [index, verdict] of verdicts.entries()) {
    onProgress(verdicts, index);
    // A new engine each time, since code that has used up its memory leaves none for the next check.
    const fresh = await Sandbox.open("student.js", (call) => {
      try {
        return checker.call("answer", call);
      } catch (error) {
        // The student is told of the line that made the call, and not of the checks' own.
        throw new Error(causeOf((error as Error).message).replace(/^Error: /, ""));
      }
    });
    student = fresh;
    studentFault = null;
    fresh.allow(WORK_PER_CHECK);
    checker.allow(4 * WORK_PER_CHECK);
    try {
      asStudent(() => fresh.load(code, functions));
      verdict.failure = String(checker.call("run", String(index))) || null;
    } catch (error) {
      verdict.failure = `The check could not go on, at its own ${(error as Error).message}`;
    }
    verdict.failure = studentFault ?? verdict.failure;
    const isFirstFailure = verdicts.find(({ failure }) => failure) === verdict;
    if (isFirstFailure || printed.length === 0) printed = fresh.printed;
    if (!verdict.failure) continue;
    checker.allow(WORK_PER_CHECK);
    const figure = v.safeParse(FigureSchema, JSON.parse(String(checker.call("lastFigure"))));
    if (!figure.success) throw inChecks(new Error(`${v.getDotPath(figure.issues[0])}: ${figure.issues[0].message}`));
    verdict.figure = figure.output;
  }
  return { verdicts, printed };
}

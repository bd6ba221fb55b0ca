// Each file is marked in a thread of its own, which can be ended whatever it is doing.
import { parentPort, Worker, workerData } from "node:worker_threads";
import type { Exercise } from "../src/pages/exercises/exercise.ts";
import { mark, type Verdict } from "../src/pages/exercises/marking.ts";
import { OUT_OF_TIME } from "../src/script/fault.ts";

interface Job {
  exercise: Exercise;
  code: string;
}

/** The first `done` of the verdicts have been reached. */
interface Progress {
  verdicts: Verdict[];
  done: number;
}

/** When the time is up, the checks that have passed still count. */
export function markInThread(job: Job, seconds: number): Promise<Verdict[]> {
  const worker = new Worker(new URL(import.meta.url), { workerData: job, env: {} });
  let progress: Progress | undefined;
  return new Promise<Verdict[]>((resolve, reject) => {
    const timer = setTimeout(() => {
      if (!progress) return reject(new Error(`the checks had not started after ${seconds} s`));
      const { verdicts, done } = progress;
      resolve(verdicts.map((verdict, index) => (index < done ? verdict : { ...verdict, failure: OUT_OF_TIME })));
    }, 1000 * seconds);
    worker.on("message", (message: Progress) => {
      progress = message;
      if (message.done === message.verdicts.length) resolve(message.verdicts);
    });
    worker.on("error", reject).on("exit", () => clearTimeout(timer));
  }).finally(() => worker.terminate());
}

export async function serveMarking(): Promise<void> {
  const { exercise, code }: Job = workerData;
  const report = (verdicts: Verdict[], done: number): void => parentPort?.postMessage({ verdicts, done });
  const { verdicts } = await mark(exercise, code, report);
  report(verdicts, verdicts.length);
}

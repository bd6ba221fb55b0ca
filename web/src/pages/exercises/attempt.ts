import { batch, signal } from "@preact/signals";
import { connect } from "../../engine/connect.ts";
import { messageOf } from "../../engine/protocol.ts";
import { withDeadline } from "../../script/deadline.ts";
import type { Exercise } from "./exercise.ts";
import type { Marks } from "./marking.ts";
import { codeKey, keep, passedKey, recall } from "./store.ts";
import { readWorkFile } from "./work-file.ts";

/** One student's work on one exercise. Every edit is stored before anything runs. */
export class Attempt {
  readonly exercise: Exercise;
  readonly code = signal("");
  /** With the code that they are for. */
  readonly marks = signal<(Marks & { code: string }) | null>(null);
  readonly checking = signal(false);
  readonly fault = signal<string | null>(null);
  /** What a file or the starter has just replaced. */
  readonly replaced = signal<string | null>(null);
  readonly isUnstored = signal(false);
  readonly #key: string;
  #stop = (): void => {};

  /** `key` tells it from other exercises in the browser's storage. */
  constructor(exercise: Exercise, key: string) {
    this.exercise = exercise;
    this.#key = key;
    this.reread();
  }

  /** For when another tab has changed the stored work. */
  reread(): void {
    this.code.value = recall(codeKey(this.#key)) ?? this.exercise.starter;
  }

  edit(code: string): void {
    batch(() => {
      this.code.value = code;
      this.replaced.value = null;
      this.isUnstored.value = !keep(codeKey(this.#key), code);
      keep(passedKey(this.#key), "");
    });
  }

  replace(code: string): void {
    const before = this.code.value;
    this.fault.value = null;
    if (code === before) return;
    this.edit(code);
    this.replaced.value = before === this.exercise.starter ? null : before;
  }

  /** It is only shown: nothing runs until Check. */
  async open(file: File): Promise<void> {
    try {
      const { exercise, code } = await readWorkFile(file);
      if (exercise && exercise !== this.exercise.id)
        throw new Error(`${file.name}: it is work on the exercise "${exercise}", and this is "${this.exercise.id}"`);
      this.replace(code);
    } catch (error) {
      this.fault.value = messageOf(error);
    }
  }

  /** In a worker of its own, which can be ended whatever it is doing. */
  async check(): Promise<void> {
    if (this.checking.value) return;
    const [code, connection] = [this.code.value, connect()];
    this.#stop = () => connection.end("You have stopped the check.");
    this.fault.value = null;
    this.checking.value = true;
    try {
      const marks = await withDeadline(
        connection,
        connection.call((services) => services.mark(this.exercise, code)),
      );
      this.marks.value = { ...marks, code };
      if (code === this.code.value)
        keep(passedKey(this.#key), marks.verdicts.some(({ failure }) => failure) ? "" : "yes");
    } catch (error) {
      this.marks.value = null;
      this.fault.value = messageOf(error);
    }
    connection.close();
    this.checking.value = false;
  }

  stop(): void {
    this.#stop();
  }
}

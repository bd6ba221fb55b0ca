// A fault in someone's code is worded "line 12: TypeError: …", so that it can cross a worker's boundary as text.

export function atLine(line: number | undefined, cause: string): string {
  return line ? `line ${line}: ${cause}` : cause;
}

export function lineOf(message: string): number | undefined {
  const line = /^line (\d+): /.exec(message)?.[1];
  return line ? Number(line) : undefined;
}

export function causeOf(message: string): string {
  return message.replace(/^line \d+: /, "");
}

/** For code that a timer had to stop, since it was inside the engine's own functions, where nothing is counted. */
export const OUT_OF_TIME = "it was stopped, because it took too long. Is there a loop that never ends?";

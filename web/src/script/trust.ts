// Code in a link or a file is someone else's, so it runs only after a click. A reload forgets the clicks, and so
// also gets out of code that hangs.

const trusted = new Set<string>();

export function trust(code: string): void {
  trusted.add(code);
}

export function isTrusted(code: string): boolean {
  return trusted.has(code);
}

/** Says whether it had been trusted. */
export function distrust(code: string): boolean {
  return trusted.delete(code);
}

// Values as text, between an exercise's checks and the student's code, which have a sandbox each. Unlike plain
// JSON it keeps NaN and undefined, which a check must be able to report, and it passes functions by number.

/** `refer` gives a function's number. */
export function encode(value, refer = () => -1) {
  return JSON.stringify([value], (_, own) => {
    if (typeof own === "number") return Number.isFinite(own) ? own : { $number: String(own) };
    if (typeof own === "function") return { $function: refer(own) };
    if (own === undefined) return { $undefined: true };
    return ArrayBuffer.isView(own) ? Array.from(own) : own;
  });
}

/** `revive` gives what stands for the function of a number. */
export function decode(text, revive = () => undefined) {
  if (!text.includes('"$')) return JSON.parse(text)[0];
  return JSON.parse(text, (_, own) => {
    if (own?.$number) return Number(own.$number);
    if (own?.$function !== undefined) return revive(own.$function);
    return own?.$undefined ? undefined : own;
  })[0];
}

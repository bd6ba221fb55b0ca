// Runs a student's functions for the checks, which are in another sandbox.
import { host, located } from "./runtime.js";
import { decode, encode } from "./wire.js";

let own;

export const load = located((make) => {
  own = make();
});

export const run = located((text) => {
  const callBack =
    (number) =>
    (...values) =>
      decode(host(encode([number, values])));
  const [name, values] = decode(text, callBack);
  if (typeof own[name] !== "function") throw new ReferenceError(`the code must have a function called ${name}`);
  return encode(own[name](...values));
});

import { Color } from "three";
import type { Layout } from "../engine/protocol.ts";

/** Their number shares no factor with that of the colours, so any two may meet. */
export const PRINTS = ["plaid", "stripes", "dots", "gingham", "chevrons"] as const;

/** A body's colour, a pale one for its lining or its pattern, and the print that it has if it is a flat sheet. */
export interface Colours {
  face: Color;
  lining: Color;
  print: (typeof PRINTS)[number];
}

const PALETTE = [
  ["#dc9d26", "#f7ebcf"],
  ["#2a8c94", "#e6f0e8"],
  ["#d9653c", "#f8e6d2"],
  ["#83396e", "#f6d3c4"],
  ["#23699a", "#e8eff0"],
  ["#bb342e", "#f6d494"],
  ["#2b7a5c", "#f0e6c2"],
  ["#36488a", "#f3d2bc"],
];
/** For things that a visitor adds, in turn. */
export const FACES = PALETTE.map(([face]) => face);
const CREAM = new Color("#f8efdc");

/** One for each body. A scene keeps its colours from visit to visit, and differs from its neighbours. */
export function coloursFor({ name, bodies }: Layout): Colours[] {
  const first = new TextEncoder().encode(name).reduce((sum, byte) => sum + byte, 0);
  return bodies.map(({ color }, index) => {
    const print = PRINTS[(Math.floor(first / PALETTE.length) + index) % PRINTS.length];
    if (color !== null) return { face: new Color(color), lining: new Color(color).lerp(CREAM, 0.85), print };
    const [face, lining] = PALETTE[(first + index) % PALETTE.length].map((hex) => new Color(hex));
    return { face, lining, print };
  });
}

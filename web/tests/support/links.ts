import { Engine } from "../../src/engine/engine.ts";
import { encodeState } from "../../src/pages/lab/link.ts";
import { shippedSource } from "./scenes.ts";

export async function labHash(state) {
  return `#/lab?v=1&state=${await encodeState(state)}`;
}

/** A link to two solvers after a drag, and the hashes that Node gets by simply running them. */
export async function draggedNapkin() {
  const solvers = [null, { response: ["bridson"], substeps: 2 }];
  const [vertex, target, frame] = [7, [0.1, 0.5, -0.2], 24];
  const hashes = [];
  for (const solver of solvers) {
    const engine = await Engine.load({ ...shippedSource("napkin"), solver });
    for (let at = 0; at < frame; at++) {
      if (at === 4) engine.apply({ type: "grab", vertex, target });
      if (at === 10) engine.apply({ type: "release" });
      engine.step();
    }
    hashes.push(engine.measure().hash);
  }
  return { hash: await labHash({ scene: "napkin", solvers, drags: [[4, vertex, ...target], [10]], frame }), hashes };
}

export const HASHES = `[...document.querySelectorAll("[data-hash]")].map(({ dataset }) => dataset.hash)`;

import { describe, expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { ITEM_LENGTH, LAYER_NAMES } from "../../src/engine/protocol.ts";
import { Timeline } from "../../src/engine/timeline.ts";
import { iterationsAround, nextEvent } from "../../src/pages/lab/stepping.ts";
import { readSources } from "../../tools/sources.ts";
import { EVERY_KIND, KINDS, sceneSource, sheet, shippedSource } from "../support/scenes.ts";

/** Two small sheets that meet each other, and then the floor, within a few frames. */
const SHEETS = {
  bodies: [0, 1].map((k) =>
    sheet({
      grid: { size: [0.2, 0.2], vertices: [3, 3] },
      position: [0, 0.02 + 0.02 * k, 0],
      rotation: [2 * k, 30 * k, 0],
      velocity: [0, -0.5 - 2 * k, 0],
      material: { stretch: 20 },
    }),
  ),
  obstacles: [{ type: "plane" }],
};
const DRAGS = [
  [3, { type: "grab", vertex: 0, target: [0, 0.5, 0] }],
  [9, { type: "release" }],
];

/** On a clock by which each step is slow, so that a short run has several snapshots. */
async function timelineOf(source, solver) {
  let nowMs = 0;
  const timeline = new Timeline(await Engine.load({ ...source, solver }), () => (nowMs += 30));
  const visit = (frame, more = {}) => {
    for (;;) {
      const sight = timeline.visit({ frame, event: null, layers: [], ...more });
      if (sight.arrived) return sight;
    }
  };
  return { timeline, visit };
}

/** The same without a timeline or a recording. */
async function straightRun(source, solver, commands, frames) {
  const engine = await Engine.load({ ...source, solver });
  return Array.from({ length: frames + 1 }, (_, frame) => {
    const data = engine.frame().slice();
    for (const [stamp, command] of commands) if (stamp === frame) engine.apply(command);
    engine.step();
    return data;
  });
}

const catalogue = (await Engine.load(sceneSource(SHEETS))).catalogue();
const responses = catalogue.filter(({ role }) => role === "response").map(({ id }) => id);

/** The sheets, or else another body that the response takes. */
async function sourceFor(response) {
  for (const bodies of [SHEETS.bodies, [KINDS.cable], [KINDS.soft]]) {
    const source = sceneSource({ ...SHEETS, bodies });
    if (await Engine.load({ ...source, solver: { response } }).catch(() => null)) return source;
  }
}

test.each(responses)(
  "under %s, rewinding and looking inside steps leaves the bits of a plain run",
  async (response) => {
    const source = await sourceFor(response);
    const plain = await straightRun(source, { response }, DRAGS, 12);
    const { timeline, visit } = await timelineOf(source, { response });
    timeline.rewrite(0, DRAGS);
    for (const frame of [12, 4, 0, 11, 5]) {
      const { events, data } = visit(frame, { event: 0, layers: LAYER_NAMES });
      expect(events.length).toBeGreaterThan(1);
      expect(data.every(Number.isFinite)).toBe(true);
      expect(visit(frame).data, `frame ${frame}`).toEqual(plain[frame]);
    }
  },
);

test("a drag in the past replaces the future", async () => {
  const source = sceneSource(SHEETS);
  const { timeline, visit } = await timelineOf(source);
  const untouched = visit(12).data;
  timeline.rewrite(3, DRAGS);
  const dragged = visit(12).data;
  expect(dragged).not.toEqual(untouched);
  expect(dragged).toEqual((await straightRun(source, undefined, DRAGS, 12))[12]);
});

test("random guesses are rewound too", async () => {
  const source = shippedSource("intestine");
  const { visit } = await timelineOf(source);
  const first = visit(8).data;
  visit(2);
  expect(visit(8).data).toEqual(first);
});

test("a run that explodes stops on its last finite frame with the cause, and can be rewound", async () => {
  const solver = { response: "none", integrator: "explicit-euler", substeps: 1 };
  const { visit } = await timelineOf(shippedSource("napkin"), solver);
  const end = visit(500);
  expect(end.divergence).toMatch(/substeps/);
  expect([end.frame < 500, end.data.every(Number.isFinite)]).toEqual([true, true]);
  expect(visit(0).divergence).toBe("");
  expect(visit(end.frame).divergence).toBe(end.divergence);
});

test("in free fall the plotted momentum is m g t, and the energy stays", async () => {
  const timeline = new Timeline(await Engine.load(sceneSource({ bodies: [sheet({ position: [0, 1, 0] })] })), () => 0);
  const { samples } = timeline.visit({ frame: 30, event: null, layers: [] });
  expect(samples.map(({ frame }) => frame)).toEqual([...Array(31).keys()]);
  expect(samples[30].momentum[1]).toBeCloseTo(-0.2 * 9.81 * 0.5, 3);
  expect(samples[0].energy).toBeCloseTo(0.2 * 9.81, 6);
  expect(samples[30].energy / samples[0].energy).toBeCloseTo(1, 1);
});

test.each([
  ["pairs", "bridson"],
  ["contacts", "realtime"],
  ["zones", "rigid-zones"],
  ["clusters", "huh-clusters"],
  ["active", "qp-collide"],
  ["forces", "penalty"],
  ["strain", "realtime"],
])("the overlay of %s has something to draw under %s, near the sheets", async (name, response) => {
  const { visit } = await timelineOf(sceneSource(SHEETS), { response });
  const layers = [1, 2, 3, 4].map((frame) => visit(frame, { layers: [name] }).inspection[name].items);
  const items = layers.find(({ length }) => length > 0);
  expect(items.length % ITEM_LENGTH).toBe(0);
  expect(Math.hypot(...items.subarray(0, 3))).toBeLessThan(0.3);
});

test.each(["realtime", "bridson"])(
  "the events of %s lead every kind of body from one frame to the next",
  async (response) => {
    const falling = EVERY_KIND.bodies.map((body) => ({ ...body, velocity: [0, 1, 0] }));
    const { visit } = await timelineOf(sceneSource({ ...EVERY_KIND, bodies: falling }), { response });
    const apart = (a, b) => Math.max(...a.map((value, i) => (i > 0 ? Math.abs(value - b[i]) : 0)));
    const [from, to] = [visit(0).data, visit(1).data];
    expect(apart(from, to)).toBeGreaterThan(0.01);
    expect(apart(visit(0, { event: 0 }).data, from)).toBeLessThan(1e-4);
    expect(apart(visit(0, { event: 1e6 }).data, to)).toBeLessThan(1e-4);
  },
);

describe("the strides through a step", () => {
  const events = ["start 0", "solve 1", "solve 2", "integrator 0", "sweep 1", "sweep 2", "sweep 0"].map((text) => ({
    stage: text.split(" ")[0],
    iteration: Number(text.split(" ")[1]),
  }));
  const stops = (stride, from = 0) => {
    const next = nextEvent(events, from, stride);
    return next === null ? [] : [next, ...stops(stride, next)];
  };

  test("stop at each iteration, or at the end of each stage", () => {
    expect([stops("iteration"), stops("stage")]).toEqual([
      [1, 2, 3, 4, 5, 6],
      [2, 3, 6],
    ]);
  });

  test("plot the solve that an event is in", () => {
    expect([0, 1, 6].map((at) => iterationsAround(events, at))).toEqual([[], events.slice(1, 3), events.slice(4, 6)]);
  });
});

test("the lab has the source of every method", () => {
  const { methods, files } = readSources();
  for (const { id } of catalogue.filter((method) => method.id !== "realtime")) {
    expect(files[methods[id].paths[0]]).toContain(`"${id}"`);
  }
  expect(methods.realtime.formulas).toContain("<math");
});

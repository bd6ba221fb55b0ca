import { expect, test, vi } from "vitest";
import { Clock, MAX_LAG } from "../../src/engine/clock.ts";
import { Engine } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { Stepper } from "../../src/engine/stepper.ts";
import { sceneSource, sheet } from "../support/scenes.ts";

/** A real sheet in free fall, behind the page's clock and the worker's stepper, on a clock that the test sets. */
async function fallingSheet() {
  const engine = await Engine.load(sceneSource({ bodies: [sheet()] }));
  const rig = { engine, nowMs: 0, frame: null, status: null };
  const clock = new Clock();
  rig.stepper = new Stepper(engine, {
    nowMs: () => rig.nowMs,
    publish: (data) => Object.assign(rig, { frame: viewFrame(data.slice(), engine.layout) }),
    report: (status) => Object.assign(rig, { status }),
  });
  rig.tick = (nowMs) => {
    rig.stepper.handle({ type: "advance", frames: clock.tick(nowMs, engine.layout.fps) });
    while (rig.stepper.busy) rig.stepper.work();
  };
  /** Makes each call of the engine's `method` take this long. */
  rig.charge = (method, ms) =>
    vi.spyOn(engine, method).mockImplementation(() => {
      rig.nowMs += ms;
      return Engine.prototype[method].call(engine);
    });
  return rig;
}

test.each([24, 30, 60, 144, 240])("a sheet falls 4.905 m in a second at %i Hz", async (hertz) => {
  const rig = await fallingSheet();
  for (let tick = 0; tick <= hertz; tick++) rig.tick(5000 + (1000 * tick) / hertz);
  expect(rig.frame.number).toBe(60);
  // The solver's own error in free fall is under 2%.
  expect(Math.abs(rig.frame.positions[1] / -4.905 - 1)).toBeLessThan(0.02);
});

test("a clock that skips ten seconds costs a few frames and upsets nothing", async () => {
  const rig = await fallingSheet();
  rig.tick(0);
  rig.tick(10_000);
  expect(rig.frame.number).toBe(MAX_LAG * 60);
  expect(rig.frame.positions[1]).toBeCloseTo(-0.5 * 9.81 * MAX_LAG ** 2, 1);
  rig.tick(10_000 + 1000 / 60);
  expect(rig.frame.number).toBe(MAX_LAG * 60 + 1);
});

test("a jittery display at the scene's own rate gets one frame a tick", () => {
  const clock = new Clock();
  const due = Array.from({ length: 600 }, (_, tick) => clock.tick((1000 * tick) / 60 + Math.sin(tick), 60));
  expect(new Set(due.slice(1))).toEqual(new Set([1]));
});

test("time spent stopped is not made up", () => {
  const clock = new Clock();
  clock.tick(0, 60);
  clock.stop();
  expect(clock.tick(200, 60)).toBe(0);
});

test("a worker that cannot keep up falls behind, and a pause forgets what it owes", async () => {
  const rig = await fallingSheet();
  for (let tick = 0; tick < 600; tick++) rig.stepper.handle({ type: "advance", frames: 1 });
  while (rig.stepper.busy) rig.stepper.work();
  expect(rig.frame.number).toBe(MAX_LAG * 60);

  rig.stepper.handle({ type: "advance", frames: 5 });
  rig.stepper.handle({ type: "pause" });
  expect(rig.stepper.busy).toBe(false);
});

test("counting crossings is no part of the time per frame, and takes a twentieth of the worker", async () => {
  const rig = await fallingSheet();
  rig.charge("step", 10);
  const counts = rig.charge("countCrossings", 100);
  for (let frame = 0; frame < 1000; frame++) {
    rig.stepper.handle({ type: "advance", frames: 1 });
    rig.stepper.work();
  }
  expect(rig.status.ms).toBe(10);
  const whilePlaying = counts.mock.calls.length;
  expect(whilePlaying).toBeGreaterThan(3);
  expect(100 * (whilePlaying - 1)).toBeLessThanOrEqual(rig.nowMs / 20);

  rig.stepper.handle({ type: "pause" });
  expect(counts).toHaveBeenCalledTimes(whilePlaying + 1);
});

test("a run that diverges says why at once and stops, until it is reset", async () => {
  const rig = await fallingSheet();
  const steps = vi.spyOn(rig.engine, "step").mockReturnValueOnce({ contacts: 0, divergence: "too fast" });
  rig.tick(0);
  rig.tick(100);
  rig.tick(200);
  expect(rig.status.divergence).toBe("too fast");
  expect(steps).toHaveBeenCalledOnce();

  rig.stepper.edit({ reset: true, edits: [] });
  rig.stepper.handle({ type: "step" });
  expect([rig.status.divergence, rig.frame.number]).toEqual(["", 1]);
});

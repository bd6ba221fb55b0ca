import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Engine, loadModule } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { ITEM_LENGTH } from "../../src/engine/protocol.ts";
import { Services } from "../../src/engine/services.ts";
import { Timeline } from "../../src/engine/timeline.ts";
import { chartOf, plotNames } from "../../src/pages/lab/charts.ts";
import { contrastsTo, remediesFor } from "../../src/pages/lab/choices.ts";
import { Drags, firstDifference } from "../../src/pages/lab/drags.ts";
import { decodeState } from "../../src/pages/lab/link.ts";
import { nameOf } from "../../src/pages/lab/names.ts";
import { explanationAt, suggestionsAt } from "../../src/pages/lab/schema-help.ts";
import { wireframeOf } from "../../src/pages/lab/wireframe.ts";
import { readSchemaText } from "../../tools/schema.ts";
import { KINDS, sceneSource, sheet, shippedSource } from "../support/scenes.ts";

const module = await loadModule();
const services = new Services(Promise.resolve(module));
const NAPKIN = shippedSource("napkin");
const catalogue = new Engine(module, NAPKIN).catalogue();
const opened = (solver, source = NAPKIN) => ({ catalogue, layout: new Engine(module, { ...source, solver }).layout });

describe("the drags", () => {
  const grab = { type: "grab", vertex: 1, target: [0, 1, 0] };
  const LIST = [[2, 5, 0, 0, 0], [4], [10, 6, 0, 0, 0], [12]];
  const made = () => {
    const drags = new Drags();
    drags.begin(LIST);
    return drags;
  };

  test("outlast a click in the past", () => {
    const drags = made();
    drags.pull(6, grab);
    drags.pull(6, { type: "release" });
    expect([firstDifference(drags.list.value, LIST), drags.replaced.value]).toEqual([null, null]);
  });

  test("give way to a drag in the past, and come back", () => {
    const drags = made();
    for (const frame of [6, 6, 7]) drags.pull(frame, grab);
    drags.pull(8, { type: "release" });
    expect(drags.list.value.map(([frame]) => frame)).toEqual([2, 4, 6, 7, 8]);
    expect(firstDifference(drags.list.value, LIST)).toBe(6);
    drags.undo();
    expect(drags.list.value).toEqual(LIST);
  });

  test("come back after a reset, and after a second one", () => {
    const drags = made();
    drags.clear();
    drags.clear();
    expect(firstDifference(drags.list.value, LIST)).toBe(2);
    drags.undo();
    expect(drags.list.value).toEqual(LIST);
  });
});

test.each([
  [{ options: { bridson: { maxRounds: 3 } } }, ["bridson, maxRounds 200", "bridson, maxRounds 3"]],
  [
    { options: { "implicit-euler": { maxIterations: 3 } }, substeps: 2 },
    [/^bridson, maxIterations \d+$/, "bridson, maxIterations 3, substeps 2"],
  ],
  [{ integrator: "rk4" }, ["bridson, implicit-euler", "bridson, rk4"]],
  [{ options: { bridson: { maxRounds: 200 } } }, ["bridson", "bridson"]],
])("panes that differ in %j are named by it", (change, names) => {
  const panes = [{}, change].map((own) => ({ opened: opened({ response: "bridson", ...own }) }));
  expect(panes.map((pane) => nameOf(pane, panes))).toEqual(
    names.map((name) => (name.test ? expect.stringMatching(name) : name)),
  );
});

test.each([
  [{ response: ["realtime"], integrator: "rk4" }, "integrator", "Use the response bridson"],
  [{ response: ["qp-collide"], integrator: "rk4" }, "integrator", "Use the response bridson"],
  [{ response: ["qp-collide"], integrator: "rk4", broadPhase: "octree" }, "response", "Set the integrator to default"],
  [
    { response: ["realtime"], integrator: "rk4", narrowPhase: "cubic" },
    "response",
    "Set the integrator and narrow phase to default",
  ],
  [{ response: ["bridson"], integrator: "implicit-banded" }, "integrator", undefined],
])("%j, refused on a choice of %s, is offered the change that runs", async (solver, chosen, label) => {
  const remedies = remediesFor({ ...solver, options: {} }, chosen, catalogue);
  expect(await services.firstAccepted(NAPKIN, [solver])).toBe(-1);
  const remedy =
    remedies[
      await services.firstAccepted(
        NAPKIN,
        remedies.map((own) => own.solver),
      )
    ];
  expect([remedy?.label, remedy?.solver[chosen] ?? solver[chosen]]).toEqual([label, solver[chosen]]);
});

test.each(["napkin", "spring", "cable-on-plane"])("each pane that is added to %s is another", async (scene) => {
  const source = shippedSource(scene);
  const panes = [{ opened: opened(undefined, source) }];
  while (panes.length < 4) {
    const running = panes.flatMap((pane) => pane.opened.layout.running);
    const contrasts = contrastsTo(panes.at(-1).opened.layout.solver, running, catalogue);
    panes.push({ opened: opened(contrasts[await services.firstAccepted(source, contrasts)], source) });
  }
  expect(new Set(panes.map((pane) => nameOf(pane, panes))).size).toBe(4);
});

test("each pane's stages have names, and a plot of their own with its total", async () => {
  const panes = [];
  for (const response of ["realtime", "bridson"]) {
    const engine = await Engine.load({ ...NAPKIN, solver: { response } });
    const { samples } = new Timeline(engine, () => 0).visit({ frame: 2, event: null, layers: [] });
    panes.push({ opened: { catalogue, layout: engine.layout }, samples });
  }
  const series = (name, hidden = []) => chartOf(name, panes, hidden, false).series.map((own) => own.name);
  expect(plotNames(2).slice(-3)).toEqual(["Time per frame", "Time per stage of A", "Time per stage of B"]);
  expect(series("Time per stage of B")).toEqual(["total", "collide", "integrate", "limit lengths"]);
  expect([series("Time per frame"), series("Energy", [0])]).toEqual([["A realtime", "B bridson"], ["B bridson"]]);
});

test("the wireframe has each edge once", () => {
  const engine = new Engine(module, sceneSource({ bodies: [sheet({ position: [0, 1, 0] }), KINDS.cable] }));
  const { items, total } = wireframeOf(engine.layout, viewFrame(engine.frame(), engine.layout).positions);
  expect([total, items.length]).toEqual([2 * 8 * 9 + 8 * 8 + 20, ITEM_LENGTH * total]);
  expect([items[1], items[4]]).toEqual([1, 1]);
});

test("a link of release 0.2 opens whole", async () => {
  const link = readFileSync(join(import.meta.dirname, "../../../compatibility/0.2/lab-link.txt"), "utf8").trim();
  expect(await decodeState(new URLSearchParams(link.split("?")[1]))).toMatchObject({
    scene: "napkin",
    layers: ["wireframe"],
    camera: [1, 1, 1, 0, 0.2, 0],
    fitted: true,
  });
});

describe("the editor", () => {
  const schema = JSON.parse(readSchemaText());
  /** The cursor is at the bar. */
  const at = (ask, marked) => ask(schema, marked.replace("|", ""), marked.indexOf("|"));
  const labels = (marked) => at(suggestionsAt, marked).suggestions.map(({ label }) => JSON.parse(label));

  test.each([
    ['{"version": 1, "|"}', ["bodies", "gravity"], ["version", "radius"]],
    ['{"bodies": [{"type": "cable", "material": {|', ["density", "bend"], ["preset", "young"]],
    ['{"bodies": [{"ra|", "type": "cable"}]}', ["radius", "path"], ["grid", "type"]],
    ['{"bodies": [{"type": "cl|"}]}', ["cloth", "rigid"], ["sphere"]],
    ['{ // a comment\n"obstacles": [{"type": |}]}', ["sphere"], ["cloth"]],
    ['{"solver": {"response": ["bridson", "|"]}}', ["rigid-zones"], ["rk4"]],
    ['{"solver": {"options": {"bridson": {"|"}}}}', ["maxRounds"], ["rho"]],
    ['{"bodies": [{"selfCollision": |}]}', [true, false], []],
  ])("in %s offers what may stand there", (marked, some, none) => {
    expect(labels(marked)).toEqual(expect.arrayContaining(some));
    expect(labels(marked).filter((label) => none.includes(label))).toEqual([]);
  });

  test.each(['{"constructor": {"|"}}', '{"name": "a |b"}', "|"])("in %s offers nothing", (marked) => {
    expect(labels(marked)).toEqual([]);
  });

  test.each([
    ['{"gra|"}', '{"gravity": }'],
    ['{"gr|ab": [0, 0, 0]}', '{"gravity": [0, 0, 0]}'],
    ["{gra|}", '{"gravity": }'],
  ])("completes %s to %s", (marked, wanted) => {
    const { from, to, suggestions } = at(suggestionsAt, marked);
    const text = marked.replace("|", "");
    expect(text.slice(0, from) + suggestions.find(({ label }) => label === '"gravity"').apply + text.slice(to)).toBe(
      wanted,
    );
  });

  test.each([
    ['{"bodies": [{"type": "cable", "material": {"den|sity": 1}}]}', /^kg\/m\nTakes a number/],
    ['{"bodies": [{"type": "soft", "material": {"den|sity": 1}}]}', /^kg\/m³/],
    ['{"contact": {"rest|itution": 1}}', /rebounds\nTakes a number from 0 to 1\.\nBy default 0\./],
    ['{"solver": {"response": "real|time"}}', /^The real-time solver/],
  ])("explains %s", (marked, help) => expect(at(explanationAt, marked).help).toMatch(help));

  test("explains no key that the schema lacks", () => expect(at(explanationAt, '{"gir|d": 1}')).toBeNull());
});

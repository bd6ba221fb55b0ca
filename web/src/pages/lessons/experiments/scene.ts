// The experiment of every lesson that names a scene: it runs the scene under the knobs, films it and measures it.

import type { Engine } from "../../../engine/engine.ts";
import { pictureMaker, viewPicture } from "../../../engine/picture.ts";
import type { Assignment, Source, StepReport } from "../../../engine/protocol.ts";
import type { XY } from "../../../lib/chart.ts";
import { gaugeOf } from "./gauge.ts";
import type { Film, Findings, Settings } from "./outcome.ts";
import { type Recipe, SCENE, suffixOf } from "./recipe.ts";

/** The whole run is worked out before it is shown, so that it can be scrubbed. These keep that bearable. */
const MAX_MEGABYTES = 200;
const MAX_SECONDS = 60;

interface Run {
  film: Film;
  /** By measure, against time. */
  curves: Record<string, XY[]>;
  divergence: string;
}

/** `files` are the scene and its meshes, unless the lesson's own file holds the scene. */
export function runScene(load: (source: Source) => Engine, settings: Settings, files?: Source): Findings {
  const recipe: Recipe = JSON.parse(String(settings[SCENE]));
  const file = { name: SCENE, bytes: new TextEncoder().encode(recipe.text) };
  const turned = Object.entries(recipe.bindings).flatMap(([knob, binding]) =>
    "paths" in binding
      ? binding.paths.map((path): Assignment => [path, settings[knob]])
      : binding.choices[String(settings[knob])],
  );
  const deadline = performance.now() + 1000 * MAX_SECONDS;
  const runs = recipe.runs.map(({ name, set }) => {
    const assignments = [...recipe.set, ...turned, ...set];
    return runOne(load({ ...(files ?? { kind: "scene", file, meshes: [] }), assignments }), name, recipe, deadline);
  });
  frameAlike(runs.map(({ film }) => film));

  const fastest = Math.max(...runs.map(({ film }) => film.layout.fps));
  const { label, log } = recipe.measures[recipe.plot];
  return {
    values: Object.fromEntries(runs.flatMap(valuesOf)),
    view: [0, 0, 1, 1],
    still: [],
    films: runs.map(({ film }) => film),
    frames: Array.from({ length: Math.round(recipe.seconds * fastest) + 1 }, (_, frame) => {
      const at = frame / fastest;
      const ended = runs.filter(({ film, divergence }) => divergence && at * film.layout.fps >= film.frames.length - 1);
      const notes = ended.map(({ film, divergence }) => `${film.name || "It"} has stopped: ${divergence}`);
      return { caption: [`${at.toFixed(2)} s`, ...notes].join(". "), marks: [], at };
    }),
    chart: {
      x: { label: "Time, s", range: [0, recipe.seconds] },
      y: { label, log },
      series: runs.map(({ film, curves }) => ({ name: film.name || "This run", points: curves[recipe.plot] })),
    },
  };
}

function runOne(engine: Engine, name: string, recipe: Recipe, deadline: number): Run {
  const { layout } = engine;
  const pictureOf = pictureMaker(layout, engine.frame());
  const last = Math.round(recipe.seconds * layout.fps);
  if (recipe.runs.length * last * (pictureOf(engine.frame()).byteLength + 1000) > MAX_MEGABYTES * 2 ** 20)
    throw new Error(`seconds: so long a run of this scene needs over ${MAX_MEGABYTES} MB; shorten it`);

  const measures = Object.entries(recipe.measures);
  const gauges = measures.map(([key, measure]) => ({ key, read: gaugeOf(engine, key, measure) }));
  const needsRecording = measures.some(([, { of }]) => of === "residual");
  const curves: Run["curves"] = Object.fromEntries(measures.map(([key]) => [key, []]));
  const film: Film = { name, layout, frames: [] };
  let report: StepReport | undefined;
  for (let frame = 0; !report?.divergence; frame++) {
    film.frames.push(pictureOf(engine.frame()).slice());
    for (const { key, read } of gauges) {
      const value = read(report);
      if (value !== null) curves[key].push([frame / layout.fps, value]);
    }
    if (frame === last) break;
    if (performance.now() > deadline)
      throw new Error(
        `seconds: this run takes over ${MAX_SECONDS} s to work out here; shorten it, or use a smaller scene`,
      );
    report = needsRecording ? engine.record(false) : engine.step();
  }
  return { film, curves, divergence: report?.divergence ?? "" };
}

/** Under the names of `valueNamesOf`. */
function valuesOf({ curves, divergence }: Run, index: number): [string, number | string][] {
  const run = suffixOf(index);
  const measured = Object.entries(curves).flatMap(([key, points]): [string, number | string][] => {
    const values = points.map(([, value]) => value);
    const sorted = values.toSorted((a, b) => a - b);
    return [
      [key + run, values.at(-1) ?? "none"],
      [`${key}${run}_min`, sorted[0] ?? "none"],
      [`${key}${run}_max`, sorted.at(-1) ?? "none"],
    ];
  });
  return [...measured, [`diverged${run}`, divergence ? 1 : 0]];
}

/** The camera keeps a picture's bounds in view. With those of all pictures it stands still, and runs compare by eye. */
function frameAlike(films: Film[]): void {
  const all = films.flatMap(({ frames, layout }) => frames.map((frame) => viewPicture(frame, layout).bounds));
  const sizeOf = (box: Float32Array): number => Math.hypot(...[0, 1, 2].map((axis) => box[axis + 3] - box[axis]));
  // Room for an explosion would leave all that comes before it too small to see.
  const sound = all.filter((box, index) => index === 0 || sizeOf(box) <= 10 * sizeOf(all[0]));
  const union = sound.reduce((a, b) => a.map((value, i) => (i < 3 ? Math.min : Math.max)(value, b[i])));
  for (const bounds of all) bounds.set(union);
}

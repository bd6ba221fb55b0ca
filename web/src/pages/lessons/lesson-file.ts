// Reads a lesson's file, when the page is built or in the page itself. docs/lesson-files.md describes the format.
import * as v from "valibot";
import { type Recipe, SCENE, valueNamesOf } from "./experiments/recipe.ts";
import { readFile } from "./front-matter.ts";
import { faultInSetting, Knobs, knobsOf, Values } from "./knob-keys.ts";
import { type Lesson, NAMED } from "./lesson.ts";
import { toHtml } from "./markdown.ts";
import { recipeOf, SCENE_KEYS } from "./scene-keys.ts";

const Expected = v.record(v.string(), v.string());
const Head = v.strictObject({
  title: v.string(),
  lecture: v.optional(v.string(), ""),
  source: v.optional(v.string(), ""),
  experiment: v.optional(v.string()),
  given: v.optional(Values, {}),
  ...SCENE_KEYS,
  knobs: v.optional(Knobs, {}),
  states: v.pipe(
    v.array(v.strictObject({ set: v.optional(Values, {}), say: v.string(), expect: v.optional(Expected, {}) })),
    v.minLength(1, "write at least one"),
  ),
  checks: v.optional(v.array(v.strictObject({ set: Values, expect: Expected })), []),
  lab: v.optional(
    v.strictObject({
      scene: v.string(),
      solvers: v.optional(v.array(v.nullable(v.looseObject({})))),
      layers: v.optional(v.array(v.string())),
    }),
  ),
});

/** Throws with the place and the cause of a fault. A name such as `19-wind.md` gives the lesson its number. */
export function parseLesson(name: string, text: string): Lesson {
  const [, number, id] = /^(?:(\d+(?:\.\d+)?)-)?(.*?)(?:\.\w+)*$/s.exec(name) ?? [];
  const { head, lead, section } = readFile(text, Head);
  const answers = [...section("Predict").matchAll(/^[-*] \[([ xX])\] (.*)$/gm)].map(([, tick, own]) => ({
    text: own.trim(),
    right: tick !== " ",
  }));
  if (answers.filter(({ right }) => right).length !== 1)
    throw new Error('Predict: mark exactly one answer with "- [x]"');

  const knobs = knobsOf(head.knobs);
  // A state keeps the knobs that it does not set.
  let set = {};
  const states = head.states.map((state, index) => {
    set = { ...set, ...state.set };
    const fault = faultInSetting(knobs, set);
    if (fault) throw new Error(`states.${index}.set: ${fault}`);
    return { set, say: toHtml(state.say), expect: state.expect };
  });

  const recipe = recipeOf(head, head.knobs);
  if (recipe && head.experiment) throw new Error('experiment: a lesson with a "scene" runs that instead');
  const sceneName = typeof head.scene === "string" ? head.scene : undefined;
  const lesson: Lesson = {
    id,
    number: number ? Number(number) : undefined,
    lecture: head.lecture,
    title: head.title,
    source: head.source,
    experiment: recipe ? SCENE : (head.experiment ?? id),
    given: recipe ? { ...head.given, [SCENE]: JSON.stringify(recipe) } : head.given,
    sceneName,
    wireframe: head.wireframe,
    knobs,
    states,
    checks: head.checks,
    setting: toHtml(lead),
    question: section("Predict")
      .split(/^[-*] \[/m)[0]
      .trim(),
    answers,
    result: toHtml(section("Result")),
    why: toHtml(section("Why")),
    further: toHtml(section("Further", "")),
    lab: head.lab ?? (recipe ? { scene: sceneName ?? id, text: recipe.text } : undefined),
  };
  if (recipe) checkPlaceholders(lesson, recipe);
  return lesson;
}

/** A misspelt name would otherwise be found in the lecture, as a gap in a sentence. */
function checkPlaceholders({ given, knobs, setting, states, result, why, further }: Lesson, recipe: Recipe): void {
  const before = Object.keys({ ...given, ...knobs }).filter((name) => name !== SCENE);
  const after = [...before, ...valueNamesOf(recipe)];
  const texts: [place: string, html: string, known: string[]][] = [
    ["Before Predict", setting, before],
    ...states.map(({ say }, index): [string, string, string[]] => [`states.${index}.say`, say, after]),
    ["Result", result, after],
    ["Why", why, after],
    ["Further", further, after],
  ];
  for (const [place, html, known] of texts) {
    const odd = [...html.matchAll(NAMED)].find(([, name]) => !known.includes(name))?.[1];
    if (odd) throw new Error(`${place}: {{${odd}}} has no value. These have: ${known.join(", ") || "none"}`);
  }
}

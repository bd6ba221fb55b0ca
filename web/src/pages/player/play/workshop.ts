import { batch, computed, signal } from "@preact/signals";
import { applyEdits, type JSONPath, modify, parse } from "jsonc-parser";
import type { Edit } from "../../../engine/edits.ts";
import type { Request } from "../../../engine/messages.ts";
import type { Point, Source } from "../../../engine/protocol.ts";
import type { Run } from "../../../engine/run.ts";
import { type Ports, portsOf } from "../trainer/ports.ts";
import type { SceneDocument } from "./scene-document.ts";
import { editsFor, type Settings, settingsOf } from "./settings.ts";

interface Job {
  /** One that is waiting gives its place to the next with this key, as a slider's values should. */
  key: string;
  /** Called when its turn comes, so that it sees the layout that the jobs before it have left. */
  edits(): Edit[];
  done?(refusal: string | null): void;
}

/** In a saved scene, a pin takes this many seconds to carry its vertex from its start to where it was pinned. */
const PINNING_TIME = 1;

/** What a visitor has made of one run. Each change is an edit of the running scene. */
export class Workshop {
  readonly run: Run;
  /** The scene before any edit. */
  readonly loaded: SceneDocument;
  /** If it is a surgery trainer. */
  readonly ports: Ports | null;
  /** Those that the visitor has changed. They outlast a reset, so that the same start can be tried in another way. */
  readonly chosen = signal<Partial<Settings>>({});
  readonly settings = computed((): Settings => ({ ...settingsOf(this.loaded), ...this.chosen.value }));
  readonly selfCollision = signal(true);
  /** Where obstacles have been dragged to, by their numbers. */
  readonly places = signal<ReadonlyMap<number, Point>>(new Map());
  /** For each pin that the visitor has put in, by its name: the way to it from where its vertex starts. */
  readonly pinShifts = new Map<string, Point>();
  /** Counts the resets. */
  readonly attempt = signal(0);
  /** The JSON of what has been built, or null while that is the scene as it was loaded. */
  readonly built = computed(() => {
    let scene = this.#scene.value;
    const put = (path: JSONPath, value: unknown): void => {
      scene = applyEdits(scene, modify(scene, path, value, {}));
    };
    for (const [obstacle, place] of this.places.value) put(["obstacles", obstacle, "position"], place);
    const bodies = this.pinShifts.size > 0 ? (parse(scene) as SceneDocument).bodies : [];
    for (const [body, { pins = [] }] of bodies.entries()) {
      for (const [pin, { name = "" }] of pins.entries()) {
        const translation = this.pinShifts.get(name);
        if (translation) put(["bodies", body, "pins", pin, "keyframes"], [{ time: PINNING_TIME, translation }]);
      }
    }
    return scene === this.run.scene ? null : scene;
  });

  readonly #source: Source;
  readonly #refuse: (message: string) => void;
  readonly #scene = signal("");
  /** The scene itself has turned self-collision off for all of its cloth, as one that was shared that way has. */
  readonly #startsOff: boolean;
  #jobs: Job[] = [];
  #unanswered = 0;

  constructor(run: Run, source: Source, refuse: (message: string) => void) {
    this.run = run;
    this.loaded = parse(run.scene);
    this.ports = this.isRealtime ? portsOf(run.layout, this.loaded) : null;
    this.#source = source;
    this.#refuse = refuse;
    this.#scene.value = run.scene;
    this.#startsOff = this.canSwitch && this.cloths.every((body) => this.loaded.bodies[body].selfCollision === false);
    if (this.#startsOff) this.switchSelfCollision(false);
  }

  /** What has been built, with the meshes that it names. */
  get source(): Source {
    const [source, built] = [this.#source, this.built.value];
    if (built === null) return source;
    const file = { name: source.file.name.replace(/\.[^.]*$/, ".json"), bytes: new TextEncoder().encode(built) };
    return {
      kind: "scene",
      file,
      meshes: [...(source.kind === "mesh" ? [source.file] : []), ...(source.meshes ?? [])],
    };
  }

  /** The numbers of the bodies that are cloth. */
  get cloths(): number[] {
    return this.run.layout.bodies.flatMap(({ kind }, index) => (kind === "cloth" ? index : []));
  }

  get isRealtime(): boolean {
    return this.run.layout.solver.response.includes("realtime");
  }

  /** Only the real-time solver has a guarantee to do without, and only cloth has crossings to show for it. */
  get canSwitch(): boolean {
    return this.isRealtime && !this.ports && this.cloths.length > 0;
  }

  choose(change: Partial<Settings>): void {
    this.chosen.value = { ...this.chosen.value, ...change };
    const keys = Object.keys(change);
    this.submit({
      key: keys.join(),
      edits: () => editsFor(change, this.loaded, this.cloths),
      done: (refusal) => {
        if (refusal === null) return;
        this.#refuse(refusal);
        this.chosen.value = Object.fromEntries(
          Object.entries(this.chosen.value).filter(([key]) => !keys.includes(key)),
        );
      },
    });
  }

  /** Goes back to the scene's own settings, and from its start. */
  restoreSettings(): void {
    this.chosen.value = {};
    this.reset();
  }

  switchSelfCollision(on: boolean): void {
    this.selfCollision.value = on;
    this.submit({ key: "selfCollision", edits: () => this.#selfCollisionEdits(on, this.cloths) });
  }

  reset(): void {
    const cloths = this.cloths.filter((body) => body < this.loaded.bodies.length);
    const edits = [
      ...editsFor(this.chosen.value, this.loaded, cloths),
      ...(this.#startsOff ? this.#selfCollisionEdits(false, cloths) : []),
    ];
    this.#jobs = [];
    batch(() => {
      this.selfCollision.value = !this.#startsOff;
      this.places.value = new Map();
      this.attempt.value++;
    });
    void this.#send({ reset: true, edits });
  }

  /** Without `done`, a refusal is shown. */
  submit(job: Job): void {
    this.#jobs = [...this.#jobs.filter(({ key }) => key !== job.key), job];
    this.#next();
  }

  #next(): void {
    const job = this.#unanswered === 0 && this.#jobs.shift();
    if (job) void this.#send({ edits: job.edits() }, job.done);
  }

  async #send(request: Request, done?: Job["done"]): Promise<void> {
    this.#unanswered++;
    const { scene, refusal } = await this.run.edit(request);
    this.#unanswered--;
    this.#scene.value = scene;
    if (done) done(refusal);
    else if (refusal !== null) this.#refuse(refusal);
    this.#next();
  }

  /** Cloth that the scene exempts, beside cloth that it does not, stays exempt. */
  #selfCollisionEdits(on: boolean, cloths: number[]): Edit[] {
    return cloths
      .filter((body) => this.#startsOff || this.loaded.bodies[body]?.selfCollision !== false)
      .map((body) => ({ type: "set", path: `bodies.${body}.selfCollision`, value: on }));
  }
}

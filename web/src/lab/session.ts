import { batch, signal } from "@preact/signals";
import { messageOf, type NamedBytes, type Solver, type Source } from "../sim/protocol.ts";
import { readFiles, siteFile, withMeshes } from "../sim/source.ts";
import { decodeState, freshState, fromBase64, type LabState, toBase64 } from "./link.ts";
import { Pane } from "./pane.ts";
import { Transport } from "./transport.ts";

type Setup = Pick<LabState, "scene" | "text" | "meshes" | "binaries" | "solvers">;

/** Not a refusal: something else has been asked for since. */
export const OVERTAKEN = "";

const bytesOf = (name: string, text: string): NamedBytes => ({ name, bytes: new TextEncoder().encode(text) });

export function fileNameOf(scene: string): string {
  return /\.json$/i.test(scene) ? scene : `${scene}.json`;
}

/** What the lab runs. A change that the core refuses gives its reason, and leaves the running panes alone. */
export class Session {
  readonly transport = new Transport();
  readonly setup = signal<Setup | null>(null);
  /** Counts the scenes opened, so that the editor and the controls know when to start afresh. */
  readonly visit = signal(0);
  /** What the editor holds, if the core has not accepted it. */
  readonly draft = signal<string | undefined>(undefined);
  readonly loading = signal(false);
  #endLoading = new AbortController();

  /** Says whether it opened, and otherwise shows why not. */
  async restore(state: LabState): Promise<boolean> {
    const { transport } = this;
    const refusal = await this.#use(state, (panes) => {
      transport.layers.value = state.layers;
      transport.replace(panes, state.drags, false);
      transport.goTo(state.frame, state.shots ?? null);
      if (state.camera) transport.screens.camera = state.camera;
      this.draft.value = state.draft;
      this.visit.value++;
    });
    if (refusal !== OVERTAKEN) transport.fault.value = refusal;
    if (refusal === null) void this.#compareWith(state);
    return refusal === null;
  }

  /** A scene with its meshes, a lone mesh, or a link that was saved as a file. */
  async openFiles(files: File[]): Promise<void> {
    try {
      const link = files.find(({ name }) => name.endsWith(".pleat"));
      if (link) return void (await this.restore(await decodeState(new URLSearchParams((await link.text()).trim()))));
      const source = await readFiles(files);
      if ((await this.restore(await stateOf(source))) && source.notice) this.transport.fault.value = source.notice;
    } catch (error) {
      this.transport.fault.value = messageOf(error);
    }
  }

  /** Starts again with the same drags. `kept` holds, for each solver, the running pane that has it already. */
  useSolvers(solvers: (Partial<Solver> | null)[], kept: (Pane | undefined)[]): Promise<string | null> {
    const { transport } = this;
    return this.#change({ solvers }, (panes) => transport.replace(panes, transport.drags.value, true), kept);
  }

  edit(text: string): Promise<string | null> {
    this.draft.value = text;
    return this.#change({ text }, (panes) => {
      this.transport.replace(panes, [], true);
      if (this.draft.value === text) this.draft.value = undefined;
    });
  }

  close(): void {
    this.#endLoading.abort();
    this.transport.play(false);
    this.transport.replace([], [], false);
    this.setup.value = null;
  }

  /** All that a link needs. */
  get state(): LabState | null {
    const { frame, shots, layers, drags, panes, arrived, screens } = this.transport;
    return (
      this.setup.value && {
        ...this.setup.value,
        draft: this.draft.value,
        drags: drags.value,
        frame: frame.value,
        shots: shots.value ?? undefined,
        layers: layers.value,
        camera: screens.camera.map((value) => Number(Math.max(-1e6, Math.min(1e6, value)).toPrecision(5))),
        hashes: arrived.value ? panes.value.map(({ sample }) => sample?.hash ?? "") : undefined,
      }
    );
  }

  async #compareWith({ frame, hashes = [] }: LabState): Promise<void> {
    const { transport } = this;
    const [panes, drags] = [transport.panes.value, transport.drags.value];
    await transport.settled();
    if (panes !== transport.panes.value || drags !== transport.drags.value || frame !== transport.frame.value) return;
    if (panes.some(({ sample }, index) => hashes[index] && sample?.hash !== hashes[index])) {
      transport.fault.value =
        "This link was made with another release of Pleat, which gave a different result at this frame.";
    }
  }

  async #change(
    change: Partial<Setup>,
    adopt: (panes: Pane[]) => void,
    kept?: (Pane | undefined)[],
  ): Promise<string | null> {
    return this.setup.value ? this.#use({ ...this.setup.value, ...change }, adopt, kept) : OVERTAKEN;
  }

  async #use(setup: Setup, adopt: (panes: Pane[]) => void, kept: (Pane | undefined)[] = []): Promise<string | null> {
    this.#endLoading.abort();
    this.#endLoading = new AbortController();
    const { signal } = this.#endLoading;
    this.loading.value = true;
    const opening = setup.solvers.map(
      async (solver, index) =>
        kept[index] ?? Pane.open({ ...(await gather(setup, signal)), solver: solver ?? undefined }, signal),
    );
    const outcomes = await Promise.allSettled(opening);
    const panes = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (!signal.aborted) this.loading.value = false;
    if (signal.aborted || failure) {
      for (const pane of panes) if (!kept.includes(pane)) pane.close();
      return signal.aborted ? OVERTAKEN : messageOf(failure?.reason);
    }
    const { scene, text, meshes, binaries, solvers } = setup;
    batch(() => {
      this.setup.value = { scene, text, meshes, binaries, solvers };
      adopt(panes);
    });
    return null;
  }
}

async function gather(setup: Setup, signal: AbortSignal): Promise<Source> {
  const { text, meshes = {}, binaries = {} } = setup;
  const name = fileNameOf(setup.scene);
  const file = text === undefined ? await siteFile(name, signal) : bytesOf(name, text);
  const own = [
    ...Object.entries(meshes).map(([path, content]) => bytesOf(path, content)),
    ...Object.entries(binaries).map(([name, base64]) => ({ name, bytes: fromBase64(base64) })),
  ];
  const source = await withMeshes(file, (path) => own.find(({ name }) => name === path) ?? siteFile(path, signal));
  return { ...source, meshes: [...new Set([...own, ...(source.meshes ?? [])])] };
}

export async function stateOf(source: Source): Promise<LabState> {
  // The core words any fault in the files, and makes a scene for a lone mesh.
  const trial = await Pane.open(source, new AbortController().signal);
  trial.close();
  const meshes = [...(source.kind === "mesh" ? [source.file] : []), ...(source.meshes ?? [])];
  const packed = (texts: boolean, pack: (bytes: Uint8Array) => string): Record<string, string> =>
    Object.fromEntries(
      meshes.filter(({ name }) => /\.(obj|gltf)$/i.test(name) === texts).map(({ name, bytes }) => [name, pack(bytes)]),
    );
  return freshState({
    scene: source.file.name,
    text: trial.opened.sceneText,
    meshes: packed(true, (bytes) => new TextDecoder().decode(bytes)),
    binaries: packed(false, toBase64),
  });
}

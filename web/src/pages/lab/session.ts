import { batch, signal } from "@preact/signals";
import { connect } from "../../engine/connect.ts";
import { messageOf, type Source } from "../../engine/protocol.ts";
import { readFiles } from "../../engine/source.ts";
import { distrust, trust } from "../../script/trust.ts";
import { briefMetres, type Drag, decodeState, freshState, type LabState } from "./link.ts";
import { gather, packMeshes } from "./link-files.ts";
import { letterOf } from "./names.ts";
import { Pane } from "./pane.ts";
import { Transport } from "./transport.ts";

type Setup = Pick<LabState, "scene" | "text" | "meshes" | "binaries" | "solvers">;

/** Not a refusal: something else has been asked for since. */
export const OVERTAKEN = "";

const SHELVED = "The drags were for another mesh. They come back if an edit brings that mesh back.";

/** What the lab runs. A change that the core refuses gives its reason, and leaves the running panes alone. */
export class Session {
  readonly transport = new Transport();
  readonly setup = signal<Setup | null>(null);
  /** Counts the scenes opened, so that the editor and the controls know when to start afresh. */
  readonly visit = signal(0);
  /** What the editor holds, if the core has not accepted it. */
  readonly draft = signal<string | undefined>(undefined);
  /** What the Code tab holds. */
  readonly code = signal<string | undefined>(undefined);
  readonly loading = signal(false);
  /** What the lab has changed unasked, and why. */
  readonly notice = signal<string | null>(null);
  #endLoading = new AbortController();
  /** Drags name vertices by number, so an edit that changes the mesh sets them aside, by the bodies' vertex counts. */
  readonly #shelved = new Map<string, Drag[]>();

  /** Says whether it opened, and otherwise shows why not. */
  async restore(state: LabState): Promise<boolean> {
    const { transport } = this;
    const refusal = await this.#use(state, (panes) => {
      transport.layers.value = state.layers;
      transport.replace(panes, state.drags, false);
      transport.goTo(state.frame, state.shots ?? null);
      if (state.camera) transport.screens.aim(state.camera, state.fitted ?? false);
      this.#shelved.clear();
      this.notice.value = null;
      this.draft.value = state.draft;
      this.code.value = state.code ?? this.code.value;
      this.visit.value++;
    });
    // Code that cannot start is opened without running, so that it can be mended.
    if (refusal && codesOf(state).filter(distrust).length > 0 && (await this.restore(state))) {
      transport.fault.value = refusal;
      return true;
    }
    if (refusal !== OVERTAKEN) transport.fault.value = refusal;
    if (refusal === null) void this.#compareWith(state);
    return refusal === null;
  }

  /** Starts the code that came in a link or a file, and goes back to the same frame. */
  async runHeldCode(): Promise<void> {
    const state = this.state;
    if (!state) return;
    for (const code of codesOf(state)) trust(code);
    await this.restore(state);
  }

  /** For panes that come from another scene. One whose methods cannot run this scene takes the scene's own. */
  async restoreLeniently(state: LabState): Promise<void> {
    this.transport.play(false);
    const wanted = state.solvers;
    const signal = this.#beginLoading();
    const accepted = await Promise.all(wanted.map((solver) => (solver ? this.firstAccepted([solver], state) : 0)));
    if (signal.aborted) return;
    const refused = wanted.flatMap((solver, index) => (solver && accepted[index] < 0 ? letterOf(index) : []));
    const solvers = wanted.map((solver, index) => (accepted[index] < 0 ? null : solver));
    if ((await this.restore({ ...state, solvers })) && refused.length > 0) {
      this.notice.value = `The methods of pane ${refused.join(", ")} cannot run this scene, so it has the scene's own.`;
    }
  }

  /** The index of the first of `solvers` that can run the scene, or −1. */
  async firstAccepted(solvers: Setup["solvers"], setup = this.setup.value): Promise<number> {
    if (!setup) return -1;
    const connection = connect();
    try {
      const source = await gather(setup, new AbortController().signal);
      return await connection.call((services) => services.firstAccepted(source, solvers));
    } catch {
      return -1; // A download has failed, and opening a pane will say so.
    } finally {
      connection.close();
    }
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
  async useSolvers(solvers: Setup["solvers"], kept: (Pane | undefined)[]): Promise<string | null> {
    const { transport } = this;
    const adopt = (panes: Pane[]): void => transport.replace(panes, transport.drags.list.value, true);
    return this.setup.value ? this.#use({ ...this.setup.value, solvers }, adopt, kept) : OVERTAKEN;
  }

  edit(text: string): Promise<string | null> {
    this.draft.value = text;
    const { transport } = this;
    const adopt = (panes: Pane[]): void => {
      const [was, is] = [transport.panes.value[0], panes[0]].map(({ opened }) =>
        opened.layout.bodies.map(({ vertexCount }) => vertexCount).join(),
      );
      const drags = transport.drags.list.value;
      this.#shelved.set(was, drags);
      transport.replace(panes, this.#shelved.get(is) ?? [], true);
      if (was !== is) this.notice.value = drags.length > 0 ? SHELVED : null;
      if (this.draft.value === text) this.draft.value = undefined;
    };
    return this.setup.value ? this.#use({ ...this.setup.value, text }, adopt, [], true) : Promise.resolve(OVERTAKEN);
  }

  close(): void {
    this.#endLoading.abort();
    this.transport.play(false);
    this.transport.replace([], [], false);
    this.setup.value = null;
    this.code.value = undefined;
  }

  /** All that a link needs. */
  get state(): LabState | null {
    const { frame, events, layers, drags, panes, arrived, screens } = this.transport;
    return (
      this.setup.value && {
        ...this.setup.value,
        draft: this.draft.value,
        code: this.code.value,
        drags: drags.list.value,
        frame: frame.value,
        shots: events.value ?? undefined,
        layers: layers.value,
        camera: screens.camera.map(briefMetres),
        fitted: screens.fitted,
        hashes: arrived.value
          ? panes.value.map(({ sample, holdsCode }) => (!holdsCode && sample?.hash) || "")
          : undefined,
      }
    );
  }

  async #compareWith({ frame, hashes = [] }: LabState): Promise<void> {
    const { transport } = this;
    const [panes, drags] = [transport.panes.value, transport.drags.list.value];
    await transport.settled();
    if (panes !== transport.panes.value || drags !== transport.drags.list.value || frame !== transport.frame.value)
      return;
    if (panes.some(({ sample, holdsCode }, index) => hashes[index] && !holdsCode && sample?.hash !== hashes[index])) {
      transport.fault.value =
        "This link was made with another release of Pleat, which gave a different result at this frame.";
    }
  }

  /** Overtakes whatever was loading. */
  #beginLoading(): AbortSignal {
    this.#endLoading.abort();
    this.#endLoading = new AbortController();
    this.loading.value = true;
    return this.#endLoading.signal;
  }

  /** With `checksText`, the scene's own solver must be sound too, though every pane may have replaced it. */
  async #use(
    setup: Setup,
    adopt: (panes: Pane[]) => void,
    kept: (Pane | undefined)[] = [],
    checksText = false,
  ): Promise<string | null> {
    const signal = this.#beginLoading();
    const needsTrial = checksText && !setup.solvers.includes(null);
    const opening = [...setup.solvers, ...(needsTrial ? [null] : [])].map(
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
    if (needsTrial) panes.pop()?.close();
    const { scene, text, meshes, binaries, solvers } = setup;
    batch(() => {
      this.setup.value = { scene, text, meshes, binaries, solvers };
      adopt(panes);
    });
    return null;
  }
}

function codesOf({ solvers }: Setup): string[] {
  return solvers.flatMap((solver) => solver?.code ?? []);
}

export async function stateOf(source: Source): Promise<LabState> {
  // The core words any fault in the files, and makes a scene for a lone mesh.
  const trial = await Pane.open(source, new AbortController().signal);
  trial.close();
  return freshState({ scene: source.file.name, text: trial.opened.sceneText, ...packMeshes(source) });
}

/** Of each of the lab's panels. */
export interface Props {
  session: Session;
}

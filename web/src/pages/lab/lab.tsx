import { gallery } from "virtual:gallery";
import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Bar } from "../../components/bar.tsx";
import { Icon } from "../../components/icon.tsx";
import { ifWebGl, Refusal } from "../../components/refusal.tsx";
import { Share } from "../../components/share.tsx";
import { downloadError, isWorthRetrying, messageOf } from "../../engine/protocol.ts";
import { download } from "../../lib/download.ts";
import { modeQuery, projector } from "../../lib/modes.ts";
import { currentRoute, hashOf, type PageProps, rewriteAddress } from "../../lib/route.ts";
import { fromShelf } from "../player/files/shelf.ts";
import { Controls } from "./controls.tsx";
import { decodeState, encodeState, freshState, VERSION } from "./link.ts";
import { Methods } from "./methods.tsx";
import { Notices } from "./notices.tsx";
import { Legend, Overlays } from "./overlays.tsx";
import { Panes } from "./panes.tsx";
import { Plots } from "./plots.tsx";
import { type Props, Session, stateOf } from "./session.ts";
import "./lab.css";

/** Small enough for the slowest method on a phone. */
const FIRST_SCENE = "napkin";
const ADDRESS_DELAY_MS = 300;

const lasting = ifWebGl(() => new Session());

export function Page({ route }: PageProps): JSX.Element {
  return lasting ? <Lab session={lasting} route={route} /> : <Refusal feature="WebGL 2" />;
}

async function openQuery(session: Session, query: URLSearchParams): Promise<void> {
  const { fault } = session.transport;
  session.transport.play(false);
  try {
    const isLink = query.has("state") || query.has("v");
    const file = query.get("file");
    if (file) await session.restore(await stateOf(fromShelf(file)));
    else
      await session.restore(
        isLink ? await decodeState(query) : freshState({ scene: query.get("scene") ?? FIRST_SCENE }),
      );
  } catch (error) {
    fault.value = messageOf(error);
  }
  // A wrong link still shows a scene, beneath its message. One that only failed to download keeps its address.
  const message = fault.value;
  if (!message || session.setup.value || isWorthRetrying(message)) return;
  if (await session.restore(freshState({ scene: FIRST_SCENE }))) fault.value = message;
}

async function queryOf(session: Session): Promise<Record<string, string>> {
  const state = session.state;
  return state ? { v: VERSION, state: await encodeState(state) } : {};
}

/** Keeps the address up to date, so that a reload loses nothing. */
function useAddress(session: Session): void {
  useSignalEffect(() => {
    const { playing, arrived, frame, drags, layers, screens } = session.transport;
    // While it plays, only what the user does is worth writing down.
    void [
      session.setup.value,
      session.draft.value,
      session.code.value,
      drags.list.value,
      layers.value,
      screens.moves.value,
    ];
    void [projector.value, playing.value || [session.state, arrived.value, frame.value]];
    const from = location.hash;
    let wanted = true;
    const timer = setTimeout(async () => {
      const query = await queryOf(session);
      if (!wanted || !query.state || location.hash !== from || currentRoute().path !== "/lab") return;
      // After a failed download the address names what is still to be opened, and not what is on show.
      if (!isWorthRetrying(session.transport.fault.peek())) rewriteAddress("/lab", { ...query, ...modeQuery() });
    }, ADDRESS_DELAY_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  });
}

function Lab({ session, route }: Props & PageProps): JSX.Element {
  useLayoutEffect(() => void openQuery(session, route.query), [session, route]);
  useLayoutEffect(() => () => session.close(), [session]);
  useLayoutEffect(() => session.transport.refresh(), [session, projector.value]);
  useAddress(session);
  const save = (hash: string): void => download("lab.pleat", "text/plain", `${hash.split("?")[1]}\n`);
  return (
    <div class="lab">
      <Bar title="Lab">
        <Share hash={async () => hashOf("/lab", await queryOf(session))}>
          {(hash) => (
            <button type="button" onClick={() => save(hash)}>
              Save as a file
            </button>
          )}
        </Share>
      </Bar>
      <main>
        <ScenePicker session={session} />
        <Panes session={session}>
          <Notices session={session} retry={() => openQuery(session, currentRoute().query)} />
        </Panes>
        <Legend session={session} />
        <Controls session={session} />
      </main>
      <Tools session={session} />
    </div>
  );
}

function ScenePicker({ session }: Props): JSX.Element {
  const setup = session.setup.value;
  const isShipped =
    setup?.text === undefined && gallery.some(({ scenes }) => scenes.some(({ id }) => id === setup?.scene));
  const choose = async (scene: string): Promise<void> => {
    // A new entry in the history, so that Back returns to the edits and drags.
    if (setup) rewriteAddress("/lab", { ...(await queryOf(session)), ...modeQuery() });
    const state = freshState({ scene, solvers: setup?.solvers, layers: session.transport.layers.value });
    history.pushState(null, "", hashOf("/lab", { v: VERSION, state: await encodeState(state), ...modeQuery() }));
    await session.restoreLeniently(state);
  };
  const openFiles = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void session.openFiles([...(input.files ?? [])]);
    input.value = "";
  };
  return (
    <div class="row picker">
      <select
        aria-label="Scene"
        value={isShipped ? setup?.scene : ""}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {!isShipped && <option value="">{setup ? `${setup.scene} (your own)` : "…"}</option>}
        {gallery.map(({ title, scenes }) => (
          <optgroup key={title} label={title}>
            {scenes.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <label class="open" title="A mesh, a scene (.json) with its meshes, or a saved link (.pleat)">
        <Icon name="open" />
        Open
        <input type="file" multiple onChange={openFiles} />
      </label>
      <p class="wide-only">
        {session.loading.value ? "Opening…" : session.transport.panes.value[0]?.opened.layout.description}
      </p>
    </div>
  );
}

const TOOLS = ["Methods", "Overlays", "Plots", "Source", "Edit", "Code"] as const;
const WITH_EDITOR = ["Source", "Edit", "Code"];

function Tools({ session }: Props): JSX.Element {
  const tool = useSignal<(typeof TOOLS)[number]>("Methods");
  const texts = useSignal<typeof import("./texts.tsx") | null>(null);
  const hasFailed = useSignal(false);
  const needsEditor = WITH_EDITOR.includes(tool.value);
  const choose = async (name: (typeof TOOLS)[number]): Promise<void> => {
    tool.value = name;
    hasFailed.value = false;
    try {
      if (WITH_EDITOR.includes(name)) texts.value ??= await import("./texts.tsx");
    } catch {
      hasFailed.value = true;
    }
  };
  // Someone who opens a link with code reads it first.
  useLayoutEffect(() => {
    if (session.code.value ?? session.setup.value?.solvers.some((solver) => solver?.code)) void choose("Code");
  }, [session.visit.value]);
  const Texts = texts.value;
  return (
    <aside class={`tools-of-lab ${tool.value.toLowerCase()}`} aria-label="Tools">
      <div class="tabs">
        {TOOLS.map((name) => (
          <button key={name} type="button" aria-pressed={tool.value === name} onClick={() => choose(name)}>
            {name}
          </button>
        ))}
      </div>
      {session.setup.value && (
        <section key={session.visit.value} aria-label={tool.value}>
          {tool.value === "Methods" && <Methods session={session} />}
          {tool.value === "Overlays" && <Overlays session={session} />}
          {tool.value === "Plots" && <Plots session={session} />}
          {needsEditor && hasFailed.value && (
            <p class="fault" role="alert">
              {downloadError("The editor could not be downloaded").message}{" "}
              <button type="button" class="remedy" onClick={() => choose(tool.value)}>
                Try again
              </button>
            </p>
          )}
          {tool.value === "Source" && Texts && <Texts.Sources session={session} />}
          {tool.value === "Edit" && Texts && <Texts.SceneEditor session={session} />}
          {tool.value === "Code" && Texts && <Texts.Code session={session} />}
        </section>
      )}
    </aside>
  );
}

// The choices for a scene with an animated figure: its clip, its garment and the fabric.
import { applyEdits, modify } from "jsonc-parser";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Choice } from "../../../components/choice.tsx";
import { rigOf } from "../../../engine/gltf/document.ts";
import type { Source } from "../../../engine/protocol.ts";
import { siteScene } from "../../../engine/source.ts";
import { labelOf, shelve } from "../files/shelf.ts";
import type { Current, Player } from "../player.ts";
import { FABRIC_CHOICES } from "./settings.ts";

/** The gallery's scenes that dress the same figure, by id. */
const OUTFITS = { dancer: "Dress", layers: "Top and skirt", cape: "Cape" };

/** By number. Names such as `Jog_Fwd_Loop` are shortened. */
export function clipChoices(names: string[]): Record<string, string> {
  const label = (name: string): string => name.replace(/(_fwd)?_loop$/i, "").replaceAll("_", " ");
  return Object.fromEntries(names.map((name, index) => [index, label(name) || `Clip ${index + 1}`]));
}

/** The same source, if it has that clip already. */
function withClip(source: Source, figure: number, clip: string | number): Source {
  const text = new TextDecoder().decode(source.file.bytes);
  const changed = applyEdits(text, modify(text, ["obstacles", figure, "animation", "clip"], clip, {}));
  if (changed === text) return source;
  return { ...source, file: { name: source.file.name, bytes: new TextEncoder().encode(changed) } };
}

export function Wardrobe({ player, current }: { player: Player; current: Current }): JSX.Element | null {
  const { id, source, workshop } = current;
  const { obstacles = [] } = workshop.loaded;
  const figure = obstacles.findIndex(({ animation }) => animation);
  const file = source.kind === "scene" && source.meshes.find(({ name }) => name === obstacles[figure]?.mesh);
  const names = useMemo(() => (file ? rigOf(file.bytes).clips : []), [file]);
  if (names.length === 0) return null;
  const clip = obstacles[figure].animation?.clip ?? 0;

  /** The scene starts again, with the visitor's settings. */
  const change = async (nextId: string, gather: (signal: AbortSignal) => Promise<Source>): Promise<void> => {
    const label = labelOf(source);
    const opened = await player.open(nextId, gather, { rewritesAddress: true });
    if (!opened) return;
    if (label) shelve(opened, label);
    player.current.value?.workshop.choose(workshop.chosen.value);
  };
  // A name that two clips share would find only the first.
  const keyOf = (index: number): string | number =>
    names[index] && names.indexOf(names[index]) === index ? names[index] : index;
  return (
    <fieldset class="choices" aria-label="The figure" aria-busy={player.loading.value !== null}>
      <Choice
        label="Clip"
        value={String(typeof clip === "number" ? clip : names.indexOf(clip))}
        options={clipChoices(names)}
        choose={(index) => change(id, async () => withClip(source, figure, keyOf(Number(index))))}
      />
      {id in OUTFITS && (
        <Choice
          label="Garment"
          value={id}
          options={OUTFITS}
          choose={(next) => change(next, async (signal) => withClip(await siteScene(next, signal), figure, clip))}
        />
      )}
      <Choice
        label="Made of"
        value={workshop.settings.value.fabric}
        options={{ ...FABRIC_CHOICES, "": "Own fabric" }}
        choose={(fabric) => workshop.choose({ fabric })}
      />
    </fieldset>
  );
}

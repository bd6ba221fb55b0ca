import { signal } from "@preact/signals";
import { CanvasTexture, SRGBColorSpace, type Texture } from "three";
import { downloadError, messageOf, type Source } from "../../../engine/protocol.ts";
import type { Stage } from "../../../view/stage.ts";
import type { Textures } from "../files/textures.ts";
import type { Workshop } from "./workshop.ts";

/** In pixels. Every graphics card takes this, and a phone's photograph is many times more. */
const LONGEST_SIDE = 2048;

/** The visitor's own looks: a picture for all cloth, which stays from scene to scene, and the textures of a dropped mesh. */
export class Dressing {
  readonly picture = signal<Texture | null>(null);
  /** What is amiss with the textures. */
  readonly warnings = signal<string[]>([]);
  readonly #changed: () => void;
  #textures: Textures | null = null;

  /** `changed` is to make a new stage, and have it dressed. */
  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get hasOwnLooks(): boolean {
    return this.picture.value !== null || this.#textures !== null;
  }

  /** Null takes the picture off. Rejects if the file is none that the browser can read. */
  async usePicture(file: File | null): Promise<void> {
    const picture = file && (await readPicture(file));
    this.picture.value?.dispose();
    this.picture.value = picture;
    this.#changed();
  }

  /** Fetches the textures of a run's mesh, if it may have any. They are dropped when `end` is aborted. */
  async begin(source: Source, workshop: Workshop, end: AbortSignal): Promise<void> {
    this.#textures?.dispose();
    this.#textures = null;
    this.warnings.value = [];
    if (source.kind !== "mesh" || !(/\.gl(tf|b)$/i.test(source.file.name) || source.looks?.length)) return;
    const { readTextures } = await import("../files/textures.ts").catch((cause: unknown) => {
      throw downloadError("The code for textures could not be downloaded", cause);
    });
    const { textures, warnings } = await readTextures(source, workshop).catch((error: unknown) => ({
      textures: null,
      warnings: [`${source.file.name}: shown without its textures: ${messageOf(error)}`],
    }));
    if (end.aborted) return;
    this.#textures = textures;
    this.warnings.value = warnings;
    if (textures) this.#changed();
  }

  /** A stage that has not yet been drawn. A picture takes the place of a cloth's textures. */
  dress(stage: Stage): void {
    const picture = this.picture.peek();
    if (picture) stage.bodies.cloth?.print(picture);
    if (!picture || stage.layout.dropped?.use !== "cloth") this.#textures?.dress(stage);
  }
}

async function readPicture(file: File): Promise<Texture> {
  // An image element turns a photograph upright, and reads SVG.
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
  } catch (cause) {
    throw new Error(`${file.name}: not a picture that this browser can read. Try a PNG or a JPEG.`, { cause });
  } finally {
    URL.revokeObjectURL(image.src);
  }
  // A drawing may have no size of its own, and is sharp at any.
  const [width, height] = [image.naturalWidth || 1, image.naturalHeight || 1];
  const zoom = Math.min(file.type.includes("svg") ? Infinity : 1, LONGEST_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(zoom * width),
    height: Math.ceil(zoom * height),
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, flipY: false, anisotropy: 4 });
}

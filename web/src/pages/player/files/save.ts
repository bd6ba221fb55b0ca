import { strToU8, Zip, ZipDeflate, zipSync } from "fflate";
import { type Connection, connect } from "../../../engine/connect.ts";
import { type ExportFormat, MAX_FILE_MEGABYTES, type Source } from "../../../engine/protocol.ts";
import { baseName, needsFiles } from "../../../engine/source.ts";
import { download } from "../../../lib/download.ts";
import { wholeScene } from "./whole-scene.ts";

export function stemOf({ file }: Source): string {
  return file.name.replace(/\.[^.]*$/, "");
}

/** In a worker of its own, so that the scene on the screen plays on whatever happens. */
async function withWorker<Value>(
  work: (connection: Connection) => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  const connection = connect();
  signal?.addEventListener("abort", connection.close);
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}

export function saveScene(source: Source): Promise<void> {
  return withWorker(async ({ call }) => {
    const scene = await call((services) => services.beginSaving(source));
    const name = `${stemOf(source)}.json`;
    if (needsFiles(scene)) {
      // A path that would leave the archive's folder is cut to its last part, by which the page finds it.
      const inside = (path: string): string => (/^\W|:|\.\./.test(path) ? baseName(path) : path);
      const files = [...(source.kind === "mesh" ? [source.file] : []), ...(source.meshes ?? [])].map((file) => [
        inside(file.name),
        file.bytes,
      ]);
      const archive = zipSync({ ...Object.fromEntries(files), [name]: strToU8(scene) });
      return download(`${stemOf(source)}.zip`, "application/zip", new Blob([new Uint8Array(archive)]));
    }
    const whole = await wholeScene(scene, (path) => call((services) => services.inlineMesh(path)));
    download(name, "application/json", whole ?? scene);
    if (whole === null) {
      throw new Error(
        `${name} is saved without its meshes, which would take it past ${MAX_FILE_MEGABYTES} MB. Keep their files beside it.`,
      );
    }
  });
}

/** Runs the scene from its start to the end of its duration. */
export function saveRun(
  source: Source,
  format: ExportFormat,
  report: (progress: string) => void,
  signal: AbortSignal,
): Promise<void> {
  return withWorker(async ({ call }) => {
    const { frames, every } = await call((services) => services.beginExport(source, format));
    const digits = Math.max(4, String(frames).length); // So that the names sort in order.
    const parts: Uint8Array<ArrayBuffer>[] = [];
    const zip = new Zip((error, chunk) => {
      if (error) throw error;
      parts.push(chunk as Uint8Array<ArrayBuffer>);
    });
    for (let frame = 0; frame <= frames; frame++) {
      report(`Frame ${frame} of ${frames}…`);
      const part = await call((services) => services.nextExportPart());
      if (format === "obj") {
        const file = new ZipDeflate(`frame_${String(frame).padStart(digits, "0")}.obj`, { level: 1 });
        zip.add(file);
        file.push(part, true);
      } else {
        parts.push(part);
      }
    }
    if (format === "obj") zip.end();
    const name = `${stemOf(source)}.${format === "obj" ? "zip" : format}`;
    download(name, "application/octet-stream", new Blob(parts));
    report(`Saved ${name}${every > 1 ? `, with one frame in ${every}, which is all that it can hold` : ""}.`);
  }, signal);
}

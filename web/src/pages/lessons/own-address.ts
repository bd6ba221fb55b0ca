// A lesson or an exercise that is dropped on the page goes into the address, so it survives a reload and can be shared.

import { hashOf } from "../../lib/route.ts";
import { isMarkdown, readText } from "../../lib/text-file.ts";
import { encodeState } from "../lab/link.ts";

/** Rejects with the file's name and the cause. A fault inside the file is shown by the page that it leads to. */
export async function openOwnFile(file: File): Promise<void> {
  if (!isMarkdown(file)) throw new Error(`${file.name}: a lesson or an exercise is a Markdown file, ending in .md`);
  location.assign(hashOf("/lesson", { file: await encodeState({ name: file.name, text: await readText(file) }) }));
}

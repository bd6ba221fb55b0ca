const MAX_BYTES = 2 ** 20;

export function isMarkdown({ name }: File): boolean {
  return /\.(md|markdown)(\.txt)?$/i.test(name);
}

/** Someone's code or Markdown, with Unix's line ends. Rejects with the file's name and the cause. */
export async function readText(file: File): Promise<string> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name}: it is larger than 1 MB`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file.name}: it is not UTF-8 text. Save it again in that encoding`);
  }
}

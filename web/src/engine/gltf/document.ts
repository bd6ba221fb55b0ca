// What the page itself reads of a glTF file.

/** The JSON, and a GLB file's binary chunk. Null for a damaged file, whose fault the core will place. */
export function openGltf(bytes: Uint8Array): { root: unknown; chunk?: Uint8Array } | null {
  const text = (part: Uint8Array): string => new TextDecoder().decode(part);
  try {
    if (text(bytes.subarray(0, 4)) !== "glTF") return { root: JSON.parse(text(bytes)) };
    const end = 20 + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(12, true);
    // Some programs pad the text with zeros.
    return { root: JSON.parse(text(bytes.subarray(20, end)).replaceAll("\0", " ")), chunk: bytes.slice(end + 8) };
  } catch {
    return null;
  }
}

export function listAt(root: unknown, key: string): unknown[] {
  const list = (root as Record<string, unknown> | null)?.[key];
  return Array.isArray(list) ? list : [];
}

/** The names of its clips, empty where one has none, and whether bones move a skin. Any other file has neither. */
export function rigOf(bytes: Uint8Array): { clips: string[]; isSkinned: boolean } {
  const root = openGltf(bytes)?.root;
  const clips = listAt(root, "animations").map((clip) => String((clip as { name?: unknown } | null)?.name ?? ""));
  return { clips, isSkinned: listAt(root, "skins").length > 0 };
}

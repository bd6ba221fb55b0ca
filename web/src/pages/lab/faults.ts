// Finds in a scene's text the places that the core's messages name.
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

export interface PlacedFault {
  from: number;
  to: number;
  message: string;
}

/** Each line of `messages` starts with "line 3, column 7: " or with a path such as "bodies.0.material: ". */
export function placeFaults(text: string, messages: string): PlacedFault[] {
  const root = parseTree(text);
  return messages.split("\n").map((message) => {
    const [, line, column] = /^line (\d+), column (\d+)/.exec(message) ?? [];
    if (line) {
      const lines = text.split("\n").slice(0, Number(line));
      const end = lines.join("\n").length;
      const from = Math.min(end - lines[lines.length - 1].length + Number(column) - 1, end);
      return { from: Math.max(0, Math.min(from, end - 1)), to: Math.min(from + 1, end), message };
    }
    // What is missing is marked at the nearest thing round it that is there.
    const path = message
      .split(": ")[0]
      .split(".")
      .map((part) => (/^\d+$/.test(part) ? Number(part) : part));
    let node: Node | undefined;
    for (; root && !node; path.pop()) node = findNodeAtLocation(root, path);
    const key = node?.parent?.type === "property" ? node.parent.children?.[0] : undefined;
    const from = (key ?? node)?.offset ?? 0;
    const isOneValue = node && !node.children;
    return {
      from,
      to: Math.min(text.length, node && isOneValue ? node.offset + node.length : from + (key?.length ?? 1)),
      message,
    };
  });
}

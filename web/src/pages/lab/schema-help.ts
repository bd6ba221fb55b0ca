// What the scene schema says may stand at a place in a scene's text, which need not be finished.
import { findNodeAtLocation, getLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

/** The part of JSON Schema that `pleat schema` writes. */
export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  definitions?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  items?: Schema;
  type?: string;
  const?: unknown;
  enum?: unknown[];
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

export interface Suggestion {
  /** As JSON. */
  label: string;
  /** What replaces the word under the cursor. */
  apply: string;
  help: string;
}

/** From `from` to `to` is the key or the value under the cursor. */
export type Placed<Found> = Found & { from: number; to: number };

/** Bounds beyond this only keep numbers finite, and tell a reader nothing. */
const LARGEST_TOLD = 1e5;

/** The plain schemas that `schema` stands for. Each inherits the help of those round it. */
function alternatives(schema: Schema, root: Schema): Schema[] {
  const { $ref, anyOf, ...own } = schema;
  const inner = $ref ? [root.definitions?.[$ref.replace(/.*\//, "")] ?? {}] : anyOf;
  return inner?.flatMap((part) => alternatives(part, root).map((leaf) => ({ ...own, ...leaf }))) ?? [own];
}

/** The schemas of the value at `path`, before they are resolved. An object's `type` narrows the choice. */
function schemasAt(root: Schema, tree: Node | undefined, path: JSONPath): Schema[] {
  if (path.length === 0) return [root];
  const step = path[path.length - 1];
  const parents = objectsAt(root, tree, path.slice(0, -1), step !== "type");
  return parents.flatMap(({ items, properties = {} }) =>
    typeof step === "number" ? (items ?? []) : Object.hasOwn(properties, step) ? properties[step] : [],
  );
}

function objectsAt(root: Schema, tree: Node | undefined, path: JSONPath, narrows = true): Schema[] {
  const all = schemasAt(root, tree, path).flatMap((schema) => alternatives(schema, root));
  const type = narrows && tree ? findNodeAtLocation(tree, [...path, "type"])?.value : undefined;
  const matching = all.filter(({ properties }) => type !== undefined && properties?.type?.const === type);
  return matching.length > 0 ? matching : all;
}

function valuesOf({ const: only, enum: several, type }: Schema): unknown[] {
  return several ?? (only !== undefined ? [only] : type === "boolean" ? [true, false] : []);
}

function kindOf(schema: Schema): string {
  const { type, minimum = -Infinity, maximum = Infinity } = schema;
  if (valuesOf(schema).length > 0)
    return valuesOf(schema)
      .map((value) => JSON.stringify(value))
      .join(", ");
  if (type !== "number" && type !== "integer") return { array: "a list", object: "an object" }[type ?? ""] ?? "text";
  const least = Math.abs(minimum) < LARGEST_TOLD ? ` from ${minimum}` : "";
  return `${type === "integer" ? "a whole number" : "a number"}${least}${maximum < LARGEST_TOLD ? ` to ${maximum}` : ""}`;
}

function helpOf(schemas: Schema[], root: Schema): string {
  const leaves = schemas.flatMap((schema) => alternatives(schema, root));
  const distinct = (texts: (string | undefined)[]): string[] => [...new Set(texts.flatMap((text) => text ?? []))];
  const fallback = leaves.find((leaf) => leaf.default !== undefined)?.default;
  return [
    ...distinct(schemas.map(({ description }) => description)),
    `Takes ${distinct(leaves.map(kindOf)).join(", ")}.`,
    ...(fallback === undefined ? [] : [`By default ${JSON.stringify(fallback)}.`]),
  ].join("\n");
}

/** The keys that the object round `offset` still lacks, or the values that may stand there. */
export function suggestionsAt(root: Schema, text: string, offset: number): Placed<{ suggestions: Suggestion[] }> {
  const { path, isAtPropertyKey } = getLocation(text, offset);
  const tree = parseTree(text);
  const from = offset - (/"?[\w-]*$/.exec(text.slice(Math.max(0, offset - 80), offset))?.[0].length ?? 0);
  const to = offset + ((text[from] === '"' ? /^[\w-]*"?/ : /^[\w-]*/).exec(text.slice(offset))?.[0].length ?? 0);
  const found = new Map<string, Suggestion>();
  if (isAtPropertyKey) {
    const parent = path.slice(0, -1);
    const objects = objectsAt(root, tree, parent);
    const present = (tree && findNodeAtLocation(tree, parent)?.children) ?? [];
    const taken = present.filter((own) => own.offset !== from).map((own) => own.children?.[0].value);
    const colon = /^\s*:/.test(text.slice(to)) ? "" : ": ";
    for (const key of objects.flatMap(({ properties = {} }) => Object.keys(properties))) {
      const label = JSON.stringify(key);
      const help = helpOf(
        objects.flatMap(({ properties }) => properties?.[key] ?? []),
        root,
      );
      if (!taken.includes(key)) found.set(key, { label, apply: label + colon, help });
    }
  } else {
    for (const leaf of objectsAt(root, tree, path)) {
      for (const label of valuesOf(leaf).map((value) => JSON.stringify(value))) {
        found.set(label, { label, apply: label, help: leaf.description ?? "" });
      }
    }
  }
  return { from, to, suggestions: [...found.values()] };
}

/** What the key, or the method's id, at `offset` means. */
export function explanationAt(root: Schema, text: string, offset: number): Placed<{ help: string }> | null {
  const { path, isAtPropertyKey, previousNode: word } = getLocation(text, offset);
  if (!word || offset < word.offset || offset > word.offset + word.length) return null;
  const tree = parseTree(text);
  const schemas = schemasAt(root, tree, path);
  if (schemas.length === 0) return null;
  const chosen = isAtPropertyKey ? undefined : objectsAt(root, tree, path).find((leaf) => leaf.const === word.value);
  return { from: word.offset, to: word.offset + word.length, help: chosen?.description ?? helpOf(schemas, root) };
}

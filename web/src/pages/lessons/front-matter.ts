// What the files of lessons and of exercises share: YAML between two lines of ---, and then sections of Markdown.
import * as v from "valibot";
import { isNode, LineCounter, parseDocument } from "yaml";
import { sectionsOf } from "./markdown.ts";

export interface MarkdownFile<Head> {
  head: Head;
  /** What comes before the first `## ` heading. */
  lead: string;
  /** The text under a heading. Without a `fallback`, it throws if there is none. */
  section(title: string, fallback?: string): string;
}

/** As it would be without a byte order mark, and with Unix's line ends. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Throws with the line, the key and the cause of a fault. */
export function readFile<Schema extends v.GenericSchema>(
  text: string,
  schema: Schema,
): MarkdownFile<v.InferOutput<Schema>> {
  const [, front, body] = /^(\s*---[ \t]*\n.*?\n)---[ \t]*\n(.*)$/s.exec(`${plainText(text)}\n`) ?? [];
  if (!front) throw new Error("it must start with settings between two lines of ---");
  const lineCounter = new LineCounter();
  const document = parseDocument(front, { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `line ${lineCounter.linePos(offset).line}`;
  if (document.errors.length > 0) throw new Error(`${at(document.errors[0].pos[0])}: ${document.errors[0].message}`);

  const read = v.safeParse(schema, document.toJS() ?? {});
  if (!read.success) {
    // A misspelt key is both unknown and missing, and the first is the one that has a place.
    const issues = read.issues.map(deepest);
    const issue = issues.find(({ expected }) => expected === "never") ?? issues[0];
    const keys = issue.path?.map(({ key }) => key) ?? [];
    const node = document.getIn(keys, true);
    const place = [isNode(node) && node.range && at(node.range[0]), keys.join(".")].filter(Boolean);
    throw new Error([...place, causeOf(issue)].join(": "));
  }

  const sections = sectionsOf(body);
  const section = (title: string, fallback?: string): string => {
    const found = sections[title]?.trim() ? sections[title] : fallback;
    if (found === undefined) throw new Error(`it needs a section "## ${title}"`);
    return found;
  };
  return { head: read.output, lead: sections[""] ?? "", section };
}

type Issue = v.BaseIssue<unknown>;

/** Of a union's options, the one that came nearest to matching has the fewest faults inside the value. */
function deepest(issue: Issue): Issue {
  const inner = issue.issues?.filter(({ path }) => path) ?? [];
  const nearest = inner.find(({ expected, received }) => expected !== "never" && received !== "undefined") ?? inner[0];
  return nearest ? deepest({ ...nearest, path: [...(issue.path ?? []), ...(nearest.path ?? [])] } as Issue) : issue;
}

function causeOf({ kind, expected, received, message }: Issue): string {
  if (kind !== "schema") return message;
  if (expected === "never") return "unknown key";
  return received === "undefined" ? "it is missing" : `must be ${expected}, and is ${received}`;
}

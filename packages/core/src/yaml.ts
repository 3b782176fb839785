// Reads YAML as dbt does, and remembers the line of every entry.
import type { EventType, State } from "js-yaml";
import { WhorlError } from "./error.ts";
import type { Json } from "./json.ts";
import { isExactScalar, pythonSchema, verbatimSchema } from "./yaml-scalars.ts";

const MAX_DEPTH = 100;
/** How many values aliases may add to those that the text spells out. */
const MAX_EXPANSION = 1_000_000;

/** What often lies behind a syntax error, as found in its line and the one before. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/[:-] +\{[{%].*$/, "Put quotes around a value that starts with Jinja."],
  [/(^ *|[:-])\u00A0/m, "This line or the one before has a no-break space, as text copied from a page may: retype it."],
  [/^```/m, "Remove the Markdown fence (```)."],
];

/** js-yaml's reasons that quote a tag or an alias, which may be a password without its quotes. */
const QUOTING_REASONS: readonly (readonly [RegExp, string])[] = [
  [/^unidentified alias/, "a value that starts with * is an alias, and no anchor has its name"],
  [/\btag\b/, "a value that starts with ! is a tag, and this one cannot be read"],
];

export interface YamlOptions {
  /** Gives an `ExactScalar` where JSON would blur a value. Otherwise `1.0` is 1, and dates and huge integers are text. */
  readonly exact?: boolean;
  /** Every scalar but null stays the text that was typed: `1.10`, `007`, `on`. */
  readonly verbatim?: boolean;
}

export interface YamlDocument {
  /** Null for an empty file. */
  readonly value: Json;
  /** Each key that its mapping has had before, and whose value replaces the earlier one. */
  readonly repeated: readonly { readonly key: string; readonly line: number }[];
  /** Where a mapping or list inside `value` starts, or with `key`, that entry of it. Lines count from 1. */
  lineOf(container: unknown, key?: string | number): number | undefined;
}

interface Composed {
  readonly line: number;
  readonly children: Composed[];
  result?: unknown;
}

/** Throws a `WhorlError` (`BAD_YAML`) that names `file` and the line, and quotes none of the text. A later duplicate key wins. */
export function parseYaml(text: string, file: string, options: YamlOptions = {}): YamlDocument {
  // Required here rather than imported, so that a run which finds everything in the cache never loads it.
  const yaml = require("js-yaml") as typeof import("js-yaml");
  const composed = new Map<unknown, Composed>();
  const open: Composed[] = [];
  const repeated: YamlDocument["repeated"][number][] = [];
  const endsMidLine = !/[\r\n]$/.test(text);
  const listener = (event: EventType, state: State): void => {
    if (event === "open") {
      const node: Composed = { line: state.line + 1, children: [] };
      open.at(-1)?.children.push(node);
      open.push(node);
      return;
    }
    const node = open.pop() as Composed;
    const result: unknown = state.result;
    // js-yaml adds a final line break to its input, which a block scalar would take for the user's.
    if (typeof result === "string" && endsMidLine && state.position >= state.length && node.children.length === 0)
      state.result = result.replace(/\n$/, "");
    node.result = result;
    if (!isCollection(result) || composed.has(result)) return;
    composed.set(result, node);
    if (!Array.isArray(result)) repeated.push(...repeatedKeys(node, result));
    if (Object.hasOwn(result, "[object Object]"))
      throw badYaml("a value that starts with {{ must be quoted", file, node.line, 'Write it as "{{ … }}".');
  };
  try {
    const limits = { maxDepth: MAX_DEPTH, maxTotalMergeKeys: MAX_EXPANSION };
    const schema = options.verbatim ? verbatimSchema(yaml) : pythonSchema(yaml, options.exact ?? false);
    const value = (yaml.load(text, { schema, json: true, listener, ...limits }) ?? null) as Json;
    if (text.includes("*")) checkExpansion(value, text.length + MAX_EXPANSION, file);
    return { value, repeated, lineOf: (container, key) => entryLine(composed.get(container), key) };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    const line = error.mark ? error.mark.line + 1 : undefined;
    const ownWords = QUOTING_REASONS.find(([pattern]) => pattern.test(error.reason))?.[1];
    if (ownWords) throw badYaml(ownWords, file, line, "If it is meant as text, put quotes around it.");
    const near =
      line === undefined
        ? ""
        : text
            .split("\n")
            .slice(Math.max(0, line - 2), line)
            .join("\n");
    throw badYaml(error.reason, file, line, SLIPS.find(([pattern]) => pattern.test(near))?.[1]);
  }
}

function badYaml(reason: string, file: string, line?: number, hint?: string): WhorlError {
  return new WhorlError("BAD_YAML", `Invalid YAML: ${reason}`, { place: { file, line }, hint });
}

function isCollection(value: unknown): value is object {
  return typeof value === "object" && value !== null && !isExactScalar(value);
}

function repeatedKeys({ children }: Composed, mapping: object): YamlDocument["repeated"] {
  const seen = new Set<string>();
  return children.flatMap(({ result: key, line }, index) => {
    if (index % 2 === 1 || typeof key !== "string" || !Object.hasOwn(mapping, key)) return [];
    return seen.size === seen.add(key).size ? [{ key, line }] : [];
  });
}

function entryLine(node: Composed | undefined, key: string | number | undefined): number | undefined {
  if (!node) return undefined;
  const { children } = node;
  const entry =
    typeof key === "number"
      ? children[key]
      : children.findLast((child, index) => index % 2 === 0 && key !== undefined && child.result === key);
  return (entry ?? children[0] ?? node).line;
}

/** Aliases share their value, so a short text can stand for a huge, deep or endless one. */
function checkExpansion(root: Json, allowed: number, file: string): void {
  let left = allowed;
  const visit = (value: unknown, depth: number): void => {
    if (--left < 0) throw badYaml(`its aliases expand to over ${MAX_EXPANSION} values`, file);
    if (depth > MAX_DEPTH) throw badYaml(`its aliases nest over ${MAX_DEPTH} levels deep`, file);
    if (isCollection(value)) for (const item of Object.values(value)) visit(item, depth + 1);
  };
  visit(root, 0);
}

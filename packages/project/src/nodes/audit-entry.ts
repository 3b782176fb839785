// One item of a `data_tests:` list, in any of its spellings, split into the audit's kind, arguments and config.
import { type Json, type JsonObject, plainYaml, WhorlError } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Problems } from "../problems.ts";
import type { YamlRenderer } from "../render/yaml-renderer.ts";
import { checkConfigOf } from "../warnings/keys.ts";

/** Config that may also stand among the arguments. */
const BARE_CONFIG = ["severity", "tags", "enabled", "where", "limit", "warn_if", "error_if", "fail_calc"].concat([
  "store_failures",
  "store_failures_as",
  "sql_header",
  "meta",
  "database",
  "schema",
  "alias",
]);
const NO_ARGUMENT = new Set([...BARE_CONFIG, "config", "name", "description"]);
const KIND = /^(?:([A-Za-z_]\w*)\.)?([A-Za-z_]\w*)/;

export interface AuditEntry {
  readonly namespace: string | null;
  readonly kind: string;
  /** Not rendered, and with their exact scalars. */
  readonly args: JsonObject;
  readonly config: JsonObject;
  /** It has the audit's place, and its `name` and `description` if it was given any. */
  readonly entry: Entry;
}

/** The key under which an entry lists its audits. */
export function auditsKey(owner: Entry): string {
  if (owner.get("tests") && owner.get("data_tests")) owner.fail("tests", "Give 'tests' or 'data_tests', not both");
  return owner.get("tests") ? "tests" : "data_tests";
}

export interface AuditContext {
  readonly renderer: YamlRenderer;
  readonly problems: Problems;
  /** Whether `arguments:` holds the arguments, rather than being one. */
  readonly nested: boolean;
  readonly column: string | undefined;
}

export function readAuditEntry(owner: Entry, key: string, index: number, context: AuditContext): AuditEntry {
  const [written, body] = split(owner, key, index);
  const [, namespace = null, kind] = KIND.exec(written) ?? [];
  if (!kind) throw new WhorlError("BAD_PROPERTY", `'${written}' cannot name a test`, { place: body.place });
  warnOfSpelling(written, body, context);
  const { arguments: _, ...beside } = body.value;
  const entry = body.with({
    ...(context.nested ? beside : body.value),
    ...(context.column !== undefined && { column_name: context.column }),
    ...(context.nested && body.has("arguments") && body.child("arguments").value),
  });
  if (entry.has("model")) entry.fail("model", "A test cannot be given 'model': that is the node it is declared on");
  const args = Object.fromEntries(Object.entries(entry.value).filter(([name]) => !NO_ARGUMENT.has(name)));
  return { namespace, kind, args, config: configOf(entry, context.renderer), entry };
}

function warnOfSpelling(kind: string, body: Entry, { problems, nested }: AuditContext): void {
  checkConfigOf(problems, body);
  if (!nested) {
    const text = `'arguments' is itself an argument of '${kind}' while require_generic_test_arguments_property is false. Rename it, or drop the flag.`;
    if (body.has("arguments"))
      problems.warn("ArgumentsPropertyInGenericTestDeprecation", text, body.placeOf("arguments"));
    return;
  }
  const keys = Object.keys(body.value);
  for (const key of keys.filter((each) => BARE_CONFIG.includes(each))) {
    const text = `'${key}' of the test '${kind}' now belongs under 'config'.`;
    problems.warn("PropertyMovedToConfigDeprecation", text, body.placeOf(key), { grade: "advice", data: { key } });
  }
  if (
    body.get("arguments") ||
    keys.every((key) => NO_ARGUMENT.has(key) || key === "column_name" || key === "arguments")
  )
    return;
  const text = `The arguments of the test '${kind}' now belong under 'arguments'.`;
  problems.warn("MissingArgumentsPropertyInGenericTestDeprecation", text, body.place);
}

function split(owner: Entry, key: string, index: number): [kind: string, body: Entry] {
  const item = owner.list(key)[index];
  if (typeof item === "string") return [item, owner.emptyItem(key, index)];
  const entry = owner.item(key, index);
  if (entry.has("test_name")) {
    const { test_name: _, ...rest } = entry.value;
    return [entry.required("test_name"), entry.with(rest)];
  }
  const [kind = "", second] = Object.keys(entry.value);
  if (second !== undefined)
    entry.fail(second, `A test has one key, its name, but '${second}' stands beside '${kind}'`, "Indent it further.");
  return [kind, entry.child(kind)];
}

function configOf(entry: Entry, renderer: YamlRenderer): JsonObject {
  const bare = BARE_CONFIG.filter((key) => entry.get(key) !== undefined);
  if (bare.length === 0 && !entry.has("config")) return {};
  const nested = entry.child("config");
  const twice = bare.find((key) => nested.get(key) !== undefined);
  if (twice) entry.fail(twice, `'${twice}' is given both here and under 'config'`, "Keep the one under 'config'.");
  const rendered = (from: Entry, key: string): [string, Json] => {
    const value = from.get(key) ?? null;
    return [key, typeof value === "string" ? renderer.value(value, from.placeOf(key)) : plainYaml(value)];
  };
  const values = [
    ...bare.map((key) => rendered(entry, key)),
    ...Object.keys(nested.value).map((key) => rendered(nested, key)),
  ];
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}

// Whether a node is as a saved manifest has it, one aspect at a time. The manifest may be dbt's, of 1.8 or later.
import { canonicalJson, isObject, type Json, type JsonObject, type Node, objectsIn, stringList } from "@whorl/core";

/** Undefined where the aspect does not apply to that kind of node. */
export type Aspect = (node: Node) => ((entry: JsonObject) => unknown) | undefined;

const PLACEMENT = ["database", "schema", "alias"];
/** Config that changes nothing in what is built, or that `relation` covers. */
const UNCOMPARED = [...PLACEMENT, "tags", "group"];
const AUDIT_CONFIG = [
  "severity",
  "where",
  "limit",
  "fail_calc",
  "warn_if",
  "error_if",
  "store_failures",
  "store_failures_as",
];
const DESCRIBED_BY: Readonly<Record<string, readonly string[]>> = {
  source: ["quoting", "freshness", "loaded_at_field", "external"],
  model: ["latest_version", "access", "deprecation_date"],
  unit_test: ["model", "given", "expect", "overrides"],
  exposure: ["type", "owner", "maturity", "url", "description", "label"],
  metric: ["type", "description", "label"],
  semantic_model: ["model", "description", "primary_entity", "group", "defaults", "entities", "dimensions", "measures"],
  saved_query: ["description", "label", "group", "query_params", "tags"],
  function: ["arguments", "returns"],
};

export function objectAt(entry: JsonObject, key: string): JsonObject {
  const value = entry[key];
  return isObject(value) ? value : {};
}

/** Line ends, and the blanks around a file's text, depend on the checkout. */
export function plainText(text: Json | undefined): string {
  return String(text ?? "")
    .replaceAll("\r\n", "\n")
    .trim();
}

/** Drops what is null or empty: versions of dbt differ in which unset keys they write. */
function withoutBlanks(value: Json | undefined): Json | undefined {
  if (typeof value === "string") return plainText(value) || undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => withoutBlanks(item) ?? null) : undefined;
  if (!isObject(value)) return value ?? undefined;
  const kept = Object.entries(value).map(([key, item]) => [key, withoutBlanks(item)] as const);
  return kept.some(([, item]) => item !== undefined) ? Object.fromEntries(kept) : undefined;
}

function pick(entry: JsonObject, keep: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(entry).filter(([key]) => keep(key)));
}

const hasFile = (node: Node): boolean => "raw_code" in node;

export const body: Aspect = (node) => {
  if (node.resource_type === "seed") {
    const known = [node.checksum.checksum, ...(node.whorl.checksums ?? [])];
    return (entry) => known.includes(String(objectAt(entry, "checksum").checksum));
  }
  // A generic audit's text is made from its arguments, which its unique id already covers.
  if (node.resource_type === "test" && node.test_metadata) return () => null;
  return hasFile(node) ? (entry) => entry.raw_code : undefined;
};

/** As written rather than as rendered, so that two targets of one project look alike. */
export const configs: Aspect = (node) => {
  if (node.resource_type === "unit_test") return undefined;
  const compared = (key: string): boolean =>
    node.resource_type === "test" ? AUDIT_CONFIG.includes(key) : !UNCOMPARED.includes(key);
  // dbt 1.10 began to copy a source's own keys into its config; `description` compares those.
  const copied = node.resource_type === "source" ? ["freshness", "loaded_at_field", "loaded_at_query", "meta"] : [];
  return (entry) => {
    const { severity, "pre-hook": before, "post-hook": after, ...rest } = objectAt(entry, "unrendered_config");
    // dbt 1.8 wrote a lone hook as a list, and until 1.10 a severity was put in capitals.
    const config = {
      ...rest,
      severity: typeof severity === "string" ? severity.toLowerCase() : severity,
      "pre-hook": [before ?? []].flat(),
      "post-hook": [after ?? []].flat(),
    };
    return pick(config, (key) => compared(key) && !copied.includes(key));
  };
};

export const relation: Aspect = (node) => {
  if (node.resource_type === "source") return (entry) => [entry.database, entry.schema, entry.identifier];
  if (!hasFile(node)) return undefined;
  return (entry) => pick(objectAt(entry, "unrendered_config"), (key) => PLACEMENT.includes(key));
};

export const persistedDescriptions: Aspect = (node) => {
  if (!hasFile(node)) return undefined;
  const persisted = objectAt(node.config, "persist_docs");
  return (entry) => {
    const columns = objectAt(entry, "columns");
    const descriptions = Object.keys(columns).map((name) => [name, objectAt(columns, name).description]);
    return [persisted.relation ? entry.description : null, persisted.columns ? Object.fromEntries(descriptions) : null];
  };
};

export const contract: Aspect = (node) => {
  if (!hasFile(node)) return undefined;
  const own = node as unknown as JsonObject;
  return (given) => {
    if (node.resource_type !== "model" || !objectAt(given, "contract").enforced) return null;
    // Compiling changes a foreign key's `to`, but not the checksum.
    const entry = objectAt(given, "contract").checksum === objectAt(own, "contract").checksum ? own : given;
    const columns = objectAt(entry, "columns");
    const promised = Object.keys(columns).map((name) => {
      const { data_type, constraints } = objectAt(columns, name);
      return [name, { name, data_type, constraints }];
    });
    return [objectAt(given, "config").materialized, Object.fromEntries(promised), entry.constraints];
  };
};

function overloadsIn({ overloads }: JsonObject): JsonObject[] {
  return objectsIn(overloads).map((each) => pick(each, (key) => key !== "description" && key !== "compiled_body"));
}

/** All else that makes a node of its type what it is. */
export const description: Aspect = (node) => (entry) => {
  const own = pick(entry, (key) => DESCRIBED_BY[node.resource_type]?.includes(key) ?? false);
  const parents = node.resource_type === "exposure" ? stringList(objectAt(entry, "depends_on").nodes).sort() : null;
  // Where an export goes depends on the target, unless its own config says.
  const exports = objectsIn(entry.exports).map(({ name, unrendered_config }) => [name, unrendered_config]);
  return [entry.fqn, own, parents, overloadsIn(entry), exports];
};

/** A node that the manifest lacks differs in every aspect that applies to it. */
export function differs(aspect: Aspect, node: Node, saved: JsonObject | undefined): boolean {
  const view = aspect(node);
  if (!view) return false;
  const text = (entry: JsonObject): string => canonicalJson(withoutBlanks(view(entry) as Json));
  return !saved || text(node as unknown as JsonObject) !== text(saved);
}

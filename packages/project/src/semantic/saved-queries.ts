// Saved queries, and the places that their exports are named for.
import type { JsonObject } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Declared } from "../files/properties.ts";
import { declaredNode } from "../nodes/declared-node.ts";
import type { Docs } from "../nodes/docs.ts";
import { defaultPlacement } from "../nodes/placement.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import { type Filter, filterOf, numberOf, withOnlyKeys, wordOf } from "./fields.ts";

export interface SavedQuery {
  readonly node: Unlinked;
  readonly params: {
    readonly metrics: readonly string[];
    readonly group_by: readonly string[];
    readonly where: Filter;
    readonly order_by: readonly string[];
    readonly limit: number | null;
  };
}

/** What it leaves open is named by the project's `generate_*_name` macros, as a model is. */
function exportOf(parse: Parse, query: Unlinked, entry: Entry): JsonObject {
  const name = withOnlyKeys(entry, "name config").required("name");
  const own = entry.child("config");
  const inherited = (key: string): string | undefined => (query.config[key] ?? undefined) as string | undefined;
  const subject = { ...query, name, ...defaultPlacement(parse, name) };
  const generated = (part: "database" | "schema" | "alias", custom?: string): string | null =>
    parse.inspector.generateName(part, custom ?? null, subject);
  const config = {
    export_as: wordOf(own, "export_as", ["table", "view"], inherited("export_as")),
    schema_name: own.text("schema_name") ?? own.text("schema") ?? inherited("schema") ?? generated("schema"),
    alias: own.text("alias") ?? generated("alias"),
    database: generated("database", own.text("database")),
  };
  return { name, config, unrendered_config: entry.data("config") };
}

export function savedQuery(parse: Parse, declared: Declared, docs: Docs): SavedQuery {
  const entry = withOnlyKeys(declared.entry, "name description label config tags query_params exports");
  const base = declaredNode(parse, "saved_query", declared, docs);
  const query = withOnlyKeys(entry.child("query_params"), "metrics group_by where order_by limit");
  if (query.get("metrics") === undefined) query.fail("metrics", "'query_params' needs 'metrics'");
  const params = {
    metrics: query.texts("metrics"),
    group_by: query.texts("group_by"),
    where: filterOf(query, "where"),
    order_by: query.texts("order_by"),
    limit: numberOf(query, "limit"),
  };
  const details = {
    label: entry.text("label") ?? null,
    query_params: params,
    exports: entry.children("exports").map((each) => exportOf(parse, base, each)),
  };
  const metrics = params.metrics.map((name) => [name]);
  return { params, node: { ...base, ...details, metrics } };
}

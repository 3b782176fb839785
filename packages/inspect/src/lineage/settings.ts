// The columns that a node names outside its query: in config, constraints, hooks, fixtures and the semantic layer.
import {
  hasRows,
  isObject,
  type Json,
  type JsonObject,
  labelOf,
  type ModelNode,
  type Node,
  objectsIn,
  stringList,
  type UnitTestNode,
} from "@whorl/core";
import { EVERY_COLUMN, type Name, Tokens, traceQuery } from "@whorl/sql";
import type { Traced, TracedNodes } from "./traced.ts";

/** The keys whose values name the node's own columns, alone or in SQL. */
const OWN_COLUMN_KEYS = `unique_key cursor event_time updated_at check_cols incremental_predicates predicates
  merge_update_columns merge_exclude_columns partition_by partitioned_by cluster_by sorted_by indexes`.split(/\s+/);
/** Within those, the keys whose values name no column. */
const OPTION_KEYS = /^(data_type|granularity|type|unique|range)$/;

function textsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isObject(value)) return typeof value === "string" ? [value] : [];
  return Object.entries(value).flatMap(([key, inner]) => (OPTION_KEYS.test(key) ? [] : textsIn(inner)));
}

/** The dotted names in some SQL. */
function namesIn(tokens: Tokens): Name[] {
  const names: Name[] = [];
  for (let at = 0; at < tokens.list.length; ) {
    const end = tokens.isName(at) ? tokens.nameEnd(at) : at + 1;
    if (tokens.isName(at)) names.push(tokens.name(at));
    at = end;
  }
  return names;
}

/** Each text is a column's name, or SQL in which any name may be one. */
function claimNamed(all: TracedNodes, traced: Traced, table: Traced, how: string, texts: readonly string[]): void {
  for (const text of texts) {
    const isColumn = table.columns.has(all.dialect.columnKey(text));
    const parts = isColumn ? [] : namesIn(new Tokens(text, all.dialect.syntax)).flat();
    for (const column of [text, ...parts.map((part) => part.text)]) {
      if (column !== EVERY_COLUMN) traced.claims.push({ table, column, how });
    }
  }
}

/** For any statement, such as a hook: each name in it counts for each table in it. Gives those tables. */
export function claimStatement(all: TracedNodes, traced: Traced, how: string, sql: string): Traced[] {
  const tokens = new Tokens(sql, all.dialect.syntax);
  const names = namesIn(tokens);
  const tables = [...new Set(names.flatMap((name) => all.tableOf(name, traced) ?? []))];
  const hasStar = tokens.list.some(({ key }, at) => key === "*" && /^(select|distinct|\.|,)$/.test(tokens.key(at - 1)));
  const columns = hasStar ? [EVERY_COLUMN] : new Set(names.flat().map(({ text }) => text));
  for (const table of tables) for (const column of columns) traced.claims.push({ table, column, how });
  return tables;
}

/** A foreign key gives the tables that it points to. */
function claimConstraints(all: TracedNodes, traced: Traced, node: ModelNode): Traced[] {
  const columns = Object.values(node.columns);
  if (node.contract.enforced)
    for (const { name } of columns) traced.claims.push({ table: traced, column: name, how: "contract" });
  const ofColumns = columns.flatMap(({ name, constraints }) =>
    constraints.map((each): JsonObject => ({ ...each, columns: [name] })),
  );
  return [...node.constraints, ...ofColumns].flatMap(({ type, columns, expression, to, to_columns }) => {
    claimNamed(
      all,
      traced,
      traced,
      "constraint",
      textsIn([columns ?? null, type === "foreign_key" ? null : (expression ?? null)]),
    );
    if (type !== "foreign_key") return [];
    if (!to) return claimStatement(all, traced, "foreign key", String(expression ?? ""));
    const quoted = String(to).split(/['"]/);
    const targets = [traced, ...all.parentsOf(traced)].filter((each) => quoted.includes(each.node.name));
    for (const target of targets) claimNamed(all, traced, target, "foreign key", stringList(to_columns));
    return targets;
  });
}

/** The columns by which whorl filters a cursor model's inputs. */
function claimCursorInputs(all: TracedNodes, traced: Traced): void {
  const { cursor, cursor_inputs: inputs, incremental_strategy: strategy } = traced.node.config;
  if (!cursor && strategy !== "microbatch") return;
  const read = new Set(all.parentsOf(traced));
  for (const { node, tables } of read)
    if (node.config.materialized === "ephemeral") for (const each of tables) read.add(each);
  for (const table of isObject(inputs) ? read : all.parentsOf(traced)) {
    const { node } = table;
    if (strategy === "microbatch") claimNamed(all, traced, table, "event_time", textsIn(node.config.event_time));
    else if (!isObject(inputs)) claimNamed(all, traced, table, "cursor", textsIn(cursor));
    else claimNamed(all, traced, table, "cursor_inputs", textsIn(inputs[labelOf(node)] ?? inputs[node.name]));
  }
}

function claimOwnColumns(all: TracedNodes, traced: Traced): void {
  const { node } = traced;
  const { config } = node;
  const own = (how: string, value: Json | undefined): void => claimNamed(all, traced, traced, how, textsIn(value));
  const every = (how: string): void => void traced.claims.push({ table: traced, column: EVERY_COLUMN, how });
  for (const key of OWN_COLUMN_KEYS) own(key, config[key]);
  if (config.check_cols === "all") every("check_cols");
  if (config.materialized === "incremental" && /^(ignore|fail)$/.test(String(config.on_schema_change)))
    every("on_schema_change");
  if (node.resource_type === "seed" && isObject(config.column_types))
    own("column_types", Object.keys(config.column_types));
  if (node.resource_type === "model") own("time_spine", node.time_spine);
  if (node.resource_type !== "source") return;
  own("loaded_at_field", node.loaded_at_field);
  own("freshness filter", node.freshness?.filter);
  own("unique_key", node.whorl.load?.uniqueKey);
  own("cursor", node.whorl.load?.cursor);
}

function claimFixtures(all: TracedNodes, traced: Traced, { given, expect, whorl }: UnitTestNode): void {
  const fixtures = [
    ...given.map(({ rows }, at) => ({ how: "given", rows, table: all.byId.get(whorl.inputs[at] ?? "") })),
    { how: "expect", rows: expect.rows, table: all.parentsOf(traced)[0] },
  ];
  for (const { how, rows, table } of fixtures) {
    if (!table) continue;
    const query = typeof rows === "string" ? traceQuery(rows, all.dialect.syntax, () => undefined) : undefined;
    const names = query?.columns.map(({ name }) => name) ?? objectsIn(rows).flatMap((row) => Object.keys(row));
    for (const column of new Set(names)) traced.claims.push({ table, column, how });
    if (query?.unlisted) traced.claims.push({ table, column: EVERY_COLUMN, doubt: "syntax" });
  }
}

/** The keys of the manifest that `Node` does not declare. */
function manifestOf(node: Node): JsonObject {
  return node as unknown as JsonObject;
}

function claimSemantics(all: TracedNodes, traced: Traced): void {
  const { entities, dimensions, measures, type_params: params } = manifestOf(traced.node);
  for (const table of all.parentsOf(traced)) {
    for (const [how, elements] of Object.entries({ entity: entities, dimension: dimensions, measure: measures })) {
      claimNamed(
        all,
        traced,
        table,
        how,
        objectsIn(elements).flatMap(({ expr, name }) => textsIn(expr ?? name)),
      );
    }
  }
  // A simple metric that sums up rows itself has no measure to name the column.
  if (!isObject(params) || !params.metric_aggregation_params) return;
  const models = traced.node.depends_on.nodes.flatMap((id) => all.byId.get(id) ?? []);
  for (const table of models.flatMap((model) => all.parentsOf(model))) {
    claimNamed(all, traced, table, "measure", textsIn(params.expr ?? traced.node.name));
  }
}

/** Gives the parents that these settings account for, though the node's query may not read them. */
export function claimSettings(all: TracedNodes, traced: Traced): Traced[] {
  const { node } = traced;
  const parents = all.parentsOf(traced);
  if (hasRows(node)) {
    claimOwnColumns(all, traced);
    claimCursorInputs(all, traced);
    return node.resource_type === "model" ? claimConstraints(all, traced, node) : [];
  }
  switch (node.resource_type) {
    case "test": {
      const subject = all.byId.get(node.whorl.subject ?? "");
      if (subject && node.column_name) claimNamed(all, traced, subject, "audit", [node.column_name]);
      const sum = String(node.config.fail_calc);
      if (sum !== "count(*)") for (const table of traced.tables) claimNamed(all, traced, table, "fail_calc", [sum]);
      return [];
    }
    case "unit_test":
      claimFixtures(all, traced, node);
      return parents;
    case "exposure":
      for (const table of parents) traced.claims.push({ table, column: EVERY_COLUMN, how: "exposure" });
      return parents;
    case "semantic_model":
    case "metric":
      claimSemantics(all, traced);
      return parents;
    default:
      return [];
  }
}

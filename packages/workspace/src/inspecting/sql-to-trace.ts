// All the SQL of one node in which columns may be named, and why there may be more.
import {
  hasRows,
  hooksOf,
  ifRefused,
  isEphemeral,
  isPythonModel,
  isScript,
  type Node,
  type QueryPort,
  type RefOverride,
  type Renderer,
  type RenderOptions,
  relationOf,
  type SqlNode,
  unlessRefused,
} from "@whorl/core";
import type { NodeSql } from "@whorl/inspect";

interface Context {
  readonly nodes: ReadonlyMap<string, Node>;
  readonly renderer: Renderer;
  readonly warehouse: QueryPort | undefined;
  /** Takes the error of a template that fails. */
  onRefused(error: unknown): undefined;
}

/** An ephemeral model, and a source that stands for a file, get a table's name, by which their readers are traced to them. */
function optionsFor(node: Node, { nodes, warehouse }: Context): RenderOptions {
  const overrides = new Map<string, RefOverride>();
  for (const id of node.depends_on.nodes) {
    const parent = nodes.get(id);
    if (!parent || !hasRows(parent)) continue;
    const isNameless = parent.resource_type === "source" ? parent.whorl.location !== undefined : isEphemeral(parent);
    if (isNameless) overrides.set(id, { kind: "relation", relation: relationOf(parent) });
  }
  return { warehouse, overrides, silent: true };
}

async function queriesOf(node: SqlNode, options: RenderOptions, { renderer, onRefused }: Context): Promise<NodeSql> {
  const first = await renderer.render(node, options).catch(onRefused);
  if (!first) return { doubt: "not compiled" };
  const doubt = first.reads.queried ? "introspection" : undefined;
  if (node.resource_type === "function" || node.resource_type === "operation") {
    const how = node.resource_type === "function" ? "body" : "hook";
    return { statements: [first.sql, ...(first.overloads ?? [])].map((sql) => ({ how, sql })), doubt };
  }
  const statements = first.header ? [{ how: "sql_header", sql: first.header }] : [];
  if (node.config.materialized !== "incremental") return { query: first.sql, statements, doubt };
  // This one may query the model's own table, which need not be there yet. So its failure is no cause for a warning.
  const second = await unlessRefused(renderer.render(node, { ...options, incremental: true }));
  const later = !second || second.reads.queried ? "introspection" : undefined;
  return { query: first.sql, incremental: second?.sql, statements, doubt: doubt ?? later, ownDoubt: later };
}

/** These are rendered without the warehouse, so that no hook does its work here. */
async function hooksAndProbes(node: Node, options: RenderOptions, { renderer }: Context): Promise<NodeSql> {
  const probe = node.resource_type === "source" ? node.loaded_at_query : null;
  const texts = [
    ...hooksOf(node).map(({ sql }) => ({ how: "hook", sql })),
    ...(probe ? [{ how: "loaded_at_query", sql: probe }] : []),
  ];
  const statements: { how: string; sql: string }[] = [];
  for (const { how, sql } of texts) {
    const rendered = await unlessRefused(renderer.renderText(node, sql, { ...options, warehouse: undefined }));
    if (rendered) statements.push({ how, sql: rendered.sql });
  }
  return { statements, ownDoubt: statements.length < texts.length ? "hook" : undefined };
}

export async function sqlToTrace(node: Node, context: Context): Promise<NodeSql> {
  if (isScript(node)) return { doubt: "script" };
  const { renderer } = context;
  const options = optionsFor(node, context);
  if (!hasRows(node)) {
    if (!("raw_code" in node)) return {};
    if (node.resource_type === "function" && node.language !== "sql") return { doubt: "script" };
    if (node.resource_type !== "operation") return queriesOf(node, options, context);
    // The template of a run's hook may need the run's results, so its failure is no cause for a warning.
    return queriesOf(node, { ...options, warehouse: undefined }, { ...context, onRefused: ifRefused(() => undefined) });
  }
  let own: NodeSql = {};
  if (isPythonModel(node)) own = { doubt: "python" };
  else if (node.resource_type === "model" || node.resource_type === "snapshot")
    own = await queriesOf(node, options, context);
  const { statements = [], ownDoubt } = await hooksAndProbes(node, options, context);
  const isCustom =
    node.resource_type !== "source" &&
    (renderer.customMaterialization(node) !== undefined ||
      (node.resource_type === "snapshot" && renderer.hasCustomStrategy(node)));
  return {
    ...own,
    statements: [...(own.statements ?? []), ...statements],
    ownDoubt: own.ownDoubt ?? ownDoubt ?? (isCustom ? "custom macro" : undefined),
  };
}

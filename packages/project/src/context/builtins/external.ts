// The macros for `external` models.
import { type ModelNode, relationOf } from "@whorl/core";
import { externalFile } from "@whorl/dialects";
import { type Dict, getItem, str, toJson, type Value } from "@whorl/jinja";
import { listOf } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import { RelationValue } from "../objects/relation.ts";
import { type Builtin, plain } from "./builtin.ts";

/** A database in memory starts empty: this makes the views of the files that the selected nodes read and do not write. */
async function registerUpstream(context: NodeContext): Promise<Value> {
  const { dialect, session } = context;
  const nodes = getItem(context.member("graph") ?? null, "nodes") as Dict;
  const nodeOf = (id: string): ModelNode | null => toJson(nodes.get(id) ?? null) as unknown as ModelNode | null;
  const selected = new Set(listOf(context.member("selected_resources")).map(str));
  const parents = new Set([...selected].flatMap((id) => nodeOf(id)?.depends_on.nodes ?? []));
  for (const id of parents) {
    const parent = selected.has(id) ? null : nodeOf(id);
    if (parent?.config.materialized === "ephemeral") for (const each of parent.depends_on.nodes) parents.add(each);
    if (parent?.config.materialized !== "external") continue;
    const relation = relationOf({ ...parent, whorl: context.node.whorl });
    const file = externalFile(parent.config, parent.alias, session.target.external_root);
    const query = file.query(await context.render(file.location));
    await context.call("create_schema", RelationValue.of(dialect, relation));
    await context.query(`create or replace view ${dialect.name(relation)} as ${query}`);
  }
  return "";
}

export function externalMacros(): Builtin[] {
  return [
    plain("register_upstream_external_models", [], (context) =>
      context.mode.execute ? registerUpstream(context) : "",
    ),
  ];
}

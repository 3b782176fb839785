// What an incremental model's logic is compared by: its texts and its SQL, less all that differs without an edit.
import {
  formerNames,
  isDataNode,
  isEphemeral,
  isPythonModel,
  type ModelNode,
  type Node,
  nodesIn,
  partsOfId,
  type RefOverride,
  type Rendered,
  type RenderOptions,
  renamedColumns,
  type SqlNode,
  unlessRefused,
} from "@whorl/core";
import {
  type BuildRecord,
  type Entries,
  editsBetween,
  hashedVars,
  type LogicOrigins,
  lastBuiltLogic,
} from "@whorl/planner";
import type { SurveyContext } from "./context.ts";
import { hashCode, hashSql, readSql } from "./reading.ts";

const COMMENT_OR_CONFIG = /\{#.*?#\}|\{\{-?\s*config\s*\((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^"'])*?\)\s*-?\}\}/gs;
/** A call of `ref` as far as the model's name, which may follow a package's. */
const REF = /(\bref\s*\(\s*(?:["'][^"']*["']\s*,\s*)?["'])([^"']*)(?=["'])/g;
const ANY_TIME = Date.UTC(2000, 0, 1);

/** By unique id. A parent keeps the name that the record knows it by, so that its rename changes no hash. */
function parentNames({ project }: SurveyContext, parents: readonly Node[], known: Entries = {}): Entries {
  const unread = Object.keys(known).filter((id) => !parents.some(({ unique_id }) => unique_id === id));
  const formerId = (parent: Node): string | undefined => {
    const names = formerNames(parent).map((name) => name.slice(name.lastIndexOf(".") + 1).toLowerCase());
    if (names.length === 0) return undefined;
    // `renamed_from` may give the table's name, and not the node's.
    return (
      unread.find((id) => names.includes(partsOfId(id).name.toLowerCase())) ??
      unread.find((id) => !project.nodes.has(id))
    );
  };
  const nameOf = (parent: Node): string =>
    known[parent.unique_id] ?? known[formerId(parent) ?? ""] ?? partsOfId(parent.unique_id).name;
  return Object.fromEntries(parents.map((parent) => [parent.unique_id, nameOf(parent)]));
}

/** Of a model's or a macro's text, without Jinja's comments and `config()`, which give no SQL. */
function hashText(context: SurveyContext, text: string, parents: Entries, isPython: boolean = false): string {
  const nameOf = (written: string): string =>
    Object.entries(parents).find(([id]) => partsOfId(id).name === written)?.[1] ?? written;
  const named = text.replace(REF, (_call, start: string, written: string) => start + nameOf(written));
  return isPython ? context.hash(named) : hashSql(context, named.replace(COMMENT_OR_CONFIG, " "));
}

function hashMacros(context: SurveyContext, names: readonly string[], parents: Entries): Entries {
  const { macros, name: own } = context.project;
  const textOf = (name: string): string =>
    macros.get(`macro.${name.includes(".") ? name : `${own}.${name}`}`)?.macro_sql ?? "";
  return Object.fromEntries(names.map((name) => [name, hashText(context, textOf(name), parents)]));
}

/** Options under which neither the clock, a flag, deferral nor a relation's name shows in the SQL. */
function neutralOptions(
  node: Node,
  parents: readonly Node[],
  names: Entries,
  { window }: RenderOptions,
): RenderOptions {
  const overrides = new Map<string, RefOverride>();
  for (const { unique_id: id } of [node, ...parents.filter((each) => isDataNode(each) && !isEphemeral(each))]) {
    const relation = { database: null, schema: "any", identifier: names[id] ?? "this" };
    overrides.set(id, { kind: "relation", relation });
  }
  return { overrides, window, fullRefresh: false, stampedAt: ANY_TIME, stampsAll: true, silent: true };
}

/** `renders` are those of its `is_incremental()` branches that went into its definition, under `options`. */
export async function logicOrigins(
  context: SurveyContext,
  node: ModelNode,
  renders: readonly Rendered[],
  { options, record }: { readonly options: RenderOptions; readonly record: BuildRecord | undefined },
): Promise<LogicOrigins> {
  const { project, renderer, hash } = context;
  const ids = new Set([...node.depends_on.nodes, ...renders.flatMap(({ reads }) => reads.nodes)]);
  const parents = nodesIn(project, ids).filter(isDataNode);
  const names = parentNames(context, parents, record && lastBuiltLogic(record).origins.logic?.parents);
  const neutral = neutralOptions(node, parents, names, options);
  const whole = await unlessRefused(renderer.render(node, neutral));
  const branch = await unlessRefused(renderer.render(node, { ...neutral, incremental: true }));
  const inlined = parents.flatMap((each) => (each.resource_type === "model" && isEphemeral(each) ? each : []));
  const macros = renders.flatMap(({ reads }) => Object.keys(reads.macros));
  return {
    code: hashText(context, node.raw_code, names, isPythonModel(node)),
    macros: hashMacros(context, macros, names),
    inlined: Object.fromEntries(inlined.map(({ name, raw_code }) => [name, hashText(context, raw_code, names)])),
    vars: hashedVars(whole?.reads.vars, hash),
    env: whole?.reads.env,
    sql: whole && readSql(context, whole.sql).hash,
    incrementalSql: branch && readSql(context, branch.sql).hash,
    parents: names,
    renamedColumns: [node, ...parents].flatMap((owner) =>
      renamedColumns(owner).map(({ column, from }) => ({ parent: names[owner.unique_id], from, to: column.name })),
    ),
  };
}

/** Whether the node's text, or that of a macro which it ran, is not the one that the record was built from. It renders nothing. */
export function isTextEdited(context: SurveyContext, node: SqlNode, { origins }: BuildRecord): boolean {
  const { logic } = origins;
  if (!logic) return origins.code !== hashCode(context, node);
  const macros = hashMacros(context, Object.keys(logic.macros ?? {}), logic.parents);
  const code = hashText(context, node.raw_code, logic.parents, isPythonModel(node));
  return editsBetween(logic, { code, macros }).length > 0;
}

/** Whether the node or one of these parents has `renamed_from`, on itself or on a column. */
export function declaresRename({ project }: SurveyContext, node: Node, parents: readonly string[]): boolean {
  const nodes = [node, ...nodesIn(project, parents)].filter(isDataNode);
  return nodes.some((each) => formerNames(each).length + renamedColumns(each).length > 0);
}

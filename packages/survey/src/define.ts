// Renders a node, and makes its definition from what came out.
import {
  type DataNode,
  type Node,
  type Reads,
  type Relation,
  type Rendered,
  type RenderOptions,
  relationOf,
  type SqlNode,
  type Unknown,
  WhorlError,
} from "@whorl/core";
import {
  configParts,
  type Definition,
  definitionOf,
  type Footprint,
  type Origins,
  type RelationFacts,
  ROWS_PART,
  SETTINGS_PART,
  UNRENDERED,
} from "@whorl/planner";
import type { Name } from "@whorl/sql";
import type { CatalogEntry, ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { type HookFacts, inspectHooks } from "./hooks.ts";
import { unstampedHash, untrustedClocks } from "./load-stamps.ts";
import { isPrivate, quotableValues } from "./privacy.ts";
import { hashSql, readSql } from "./reading.ts";
import type { SurveyScope } from "./scope.ts";
import { declaresVersion } from "./source-version.ts";
import { mergesByClauses, strategyMacro } from "./strategy-macro.ts";

interface Defined {
  readonly definition: Definition;
  /** Absent for a node that is loaded, not queried. */
  readonly rendered: Rendered | undefined;
  /** What state keeps of its SQL: the rendered text, or where that is private, the template. */
  readonly storedSql: { readonly sql: string; readonly isTemplate: boolean } | undefined;
  readonly footprint: Footprint | undefined;
  readonly hooks: HookFacts;
  /** The ids of all that it and its hooks ref. */
  readonly refs: readonly string[];
  /** What makes it build every time, whatever it reads. */
  readonly unknowns: readonly Unknown[];
}

/** A node as the next build would render it, with what the warehouse has of it. */
export interface DefinedNode extends Defined, RelationFacts {
  readonly node: DataNode;
  readonly relation: Relation;
  readonly existing: CatalogEntry | undefined;
  /** Whether the write changes a table that keeps its history, rather than replacing it. */
  readonly incremental: boolean;
  /** What it was rendered with. */
  readonly options: RenderOptions;
  /** A hash of the grants and comments that it asks for. */
  readonly grantsHash: string | undefined;
}

/** Renders without logs. Undefined where the template fails. */
export async function renderIfPossible(
  { renderer }: SurveyContext,
  node: SqlNode,
  options: RenderOptions,
): Promise<Rendered | undefined> {
  return renderer.render(node, { ...options, silent: true }).catch((error: unknown) => {
    if (error instanceof WhorlError) return undefined;
    throw error;
  });
}

/** The footprint without the unknowns that the project says to trust: the clock under `ignore_clock`, and files that have a `data_version`. */
export function withoutTrustedReads(
  context: SurveyContext,
  node: Node,
  footprint: Footprint,
  refs: readonly string[],
  pieces?: Rendered["pieces"],
): Footprint {
  if (footprint.unknowns.length === 0) return footprint;
  const files = refs.flatMap((id) => {
    const source = context.project.nodes.get(id);
    if (source?.resource_type !== "source" || !declaresVersion(source) || !source.whorl.location) return [];
    return readSql(context, `select * from ${source.whorl.location}`).footprint.unknowns.map(({ text }) => text);
  });
  const isView = node.config.materialized === "view";
  // A view's readers find its inputs by their names in its SQL, and so would miss the file's version.
  const others = footprint.unknowns.filter(({ kind, text }) => kind !== "clock" && (isView || !files.includes(text)));
  return { ...footprint, unknowns: [...untrustedClocks(context, node, footprint, pieces), ...others] };
}

function originsOf(code: string, reads: readonly Reads[]): Origins {
  const merged = (kind: "vars" | "env" | "macros"): Record<string, string> | undefined => {
    const entries: Record<string, string> = Object.assign({}, ...reads.map((read) => read[kind]));
    return Object.keys(entries).length > 0 ? entries : undefined;
  };
  return { code, vars: merged("vars"), env: merged("env"), macros: merged("macros") };
}

function inlinedOf(context: SurveyContext, node: Node, rendered: Rendered | undefined): Origins["inlined"] {
  if (!rendered?.pieces) return undefined;
  const parents = [...rendered.pieces.keys()].map((id) => context.project.nodes.get(id));
  return Object.fromEntries(
    parents.flatMap((each) =>
      each?.resource_type === "model" && each !== node ? [[each.name, hashSql(context, each.raw_code)]] : [],
    ),
  );
}

/** The ways of writing a node whose effect whorl cannot see. `custom` is its materialization's unique id. */
function unseenWrites({ renderer }: SurveyContext, node: DataNode, custom: string | undefined): Unknown[] {
  const unknowns: Unknown[] = [];
  if (node.config.materialized === "external") unknowns.push({ kind: "external" });
  if (node.resource_type === "snapshot" && renderer.hasCustomStrategy(node))
    unknowns.push({ kind: "custom snapshot strategy" });
  const macro = custom?.slice(custom.lastIndexOf(".") + 1);
  if (macro?.startsWith("materialization_"))
    unknowns.push({ kind: "custom materialization", name: String(node.config.materialized) });
  else if (macro !== undefined) unknowns.push({ kind: "materialization macro", name: macro });
  return unknowns;
}

export async function define(
  { context, settings, ambient }: SurveyScope,
  session: ReadSession,
  node: DataNode,
  options: RenderOptions,
): Promise<Defined> {
  const { renderer, hash } = context;
  const { dialect } = context.engine;
  const { privateInputs } = context.project;
  if (node.whorl.fault) throw new WhorlError("CANNOT_RUN", node.whorl.fault, { place: node.whorl });
  const parts = configParts(node, hash);
  parts[SETTINGS_PART] = settings;
  const reads: Reads[] = [];
  const unknowns: Unknown[] = [];
  let rendered: Rendered | undefined;
  let storedSql: Defined["storedSql"];
  let footprint: Footprint | undefined;
  let code = "";

  if (node.resource_type === "seed" || node.resource_type === "source") {
    const version = await context.loadVersion(node);
    if (typeof version === "string") parts[ROWS_PART] = version;
    else unknowns.push(version);
    const declared = Object.values(node.columns).flatMap(({ name, data_type: type }) => (type ? [name, type] : []));
    if (node.resource_type === "source" && declared.length > 0) parts["columns' types"] = hash(declared.join("\0"));
  } else {
    rendered = await renderer.render(node, options);
    const reading = readSql(context, rendered.sql);
    footprint = withoutTrustedReads(context, node, reading.footprint, rendered.reads.nodes, rendered.pieces);
    code = hashSql(context, node.raw_code);
    reads.push(rendered.reads);
    // A password that is written out in a model is masked, and masked SQL must never be run.
    const isTemplate = isPrivate(rendered.reads, privateInputs) || context.mask(rendered.sql) !== rendered.sql;
    storedSql = { sql: isTemplate ? node.raw_code : rendered.sql, isTemplate };
    parts[options.incremental ? "incremental sql" : "sql"] =
      (await unstampedHash(context, node, options, rendered)) ?? reading.hash;
    if (node.config.materialized === "incremental") {
      const otherBranch = { ...options, incremental: !options.incremental, warehouse: undefined };
      const other = await renderIfPossible(context, node, otherBranch);
      parts[options.incremental ? "sql" : "incremental sql"] = other
        ? ((await unstampedHash(context, node, otherBranch, other)) ?? readSql(context, other.sql).hash)
        : UNRENDERED;
      if (other) reads.push(other.reads);
      if (mergesByClauses(dialect, node)) unknowns.push({ kind: "merge clauses" });
      else if (strategyMacro(renderer, dialect, node)) unknowns.push({ kind: "strategy macro" });
    }
  }

  const isOwnRelation = (name: Name): boolean => {
    const [first] = session.candidates(name, ambient);
    return first !== undefined && dialect.key(first) === dialect.key(relationOf(node));
  };
  const hooks = await inspectHooks(context, node, rendered?.header, options, isOwnRelation);
  Object.assign(parts, hooks.parts);
  unknowns.push(...hooks.unknowns);
  if (hooks.changesSettings && footprint?.readsDate) unknowns.push({ kind: "date under own settings" });
  const custom = renderer.customMaterialization(node);
  if (custom) parts.materialization = custom.hash;
  unknowns.push(...unseenWrites(context, node, custom?.id));
  const refs = [...(rendered?.reads.nodes ?? []), ...hooks.reads.flatMap((read) => read.nodes)];
  reads.push(...hooks.reads);
  const origins = {
    ...originsOf(code, reads),
    inlined: inlinedOf(context, node, rendered),
    quoted: quotableValues(node, parts, reads, privateInputs),
  };
  const definition = definitionOf(parts, origins, hash);
  return { definition, rendered, storedSql, footprint, hooks, refs, unknowns };
}

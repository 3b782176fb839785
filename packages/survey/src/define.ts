// Renders a node, and makes its definition from what came out.

import {
  type DataNode,
  isLoaded,
  type Node,
  nodeFault,
  nodesIn,
  type QueryPort,
  type Reads,
  type Relation,
  type Rendered,
  type RenderOptions,
  relationOf,
  type Unknown,
  unlessRefused,
} from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import {
  configParts,
  definitionOf,
  type Footprint,
  hasCursor,
  hasRealRows,
  isIncremental,
  keepsHistory,
  type NodeFacts,
  type Origins,
  ROWS_PART,
  SETTINGS_PART,
  sampleOf,
  timeText,
  UNRENDERED,
  withoutFlags,
} from "@whorl/planner";
import type { CatalogEntry, ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { type ExternalOutput, externalConfig, externalOutput } from "./external.ts";
import { grantsAndCommentsHash } from "./grants-and-comments.ts";
import { type HookFacts, inspectHooks } from "./hooks.ts";
import type { Template } from "./keys.ts";
import { declaresRename, logicOrigins } from "./logic.ts";
import { OwnWrites } from "./own-writes.ts";
import { isPrivate, quotableValues } from "./privacy.ts";
import { pythonUnknowns, readRendered } from "./python.ts";
import { hashCode, hashSql } from "./reading.ts";
import { type ColumnRenames, columnRenames, RenamedTable, recordWithRenames } from "./renamed-columns.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import { mergesByClauses, strategyMacro } from "./strategy-macro.ts";
import { unstampedHash, withoutTrustedReads } from "./trusted-reads.ts";

/** All the facts of a node but those of its inputs. */
export interface DefinedNode extends Omit<NodeFacts, "inputs" | "readsItself"> {
  readonly relation: Relation;
  readonly existing: CatalogEntry | undefined;
  /** Absent for a node that is loaded, not queried. */
  readonly rendered: Rendered | undefined;
  /** The columns of its table that the next write renames, if any. */
  readonly renames: ColumnRenames | undefined;
  /** What it was rendered with. */
  readonly options: RenderOptions;
  readonly hooks: HookFacts;
  /** The ids of all that it and its hooks ref. */
  readonly refs: readonly string[];
  /** What makes it build every time, whatever it reads. */
  readonly unknowns: readonly Unknown[];
}

/** Stands for the batch while a cursor model's definition is hashed. */
const ANY_BATCH: RenderOptions["window"] = {
  batch: { id: "19700101", start: "1970-01-01T00:00:00+00:00", end: "1970-01-02T00:00:00+00:00" },
};

function originsOf(code: string, reads: readonly Reads[]): Origins {
  const merged = (kind: "vars" | "env" | "macros"): Record<string, string> | undefined => {
    const entries: Record<string, string> = Object.assign({}, ...reads.map((read) => read[kind]));
    return Object.keys(entries).length > 0 ? entries : undefined;
  };
  return { code, vars: merged("vars"), env: merged("env"), macros: merged("macros") };
}

function inlinedOf(context: SurveyContext, node: Node, rendered: Rendered | undefined): Origins["inlined"] {
  if (!rendered?.pieces) return undefined;
  const parents = nodesIn(context.project, rendered.pieces.keys()).filter((each) => each.resource_type === "model");
  const inlined = parents.filter((each) => each !== node);
  return Object.fromEntries(inlined.map(({ name, raw_code }) => [name, hashSql(context, raw_code)]));
}

/** The ways of writing a node whose effect whorl cannot see. `custom` is its materialization's unique id. */
function unseenWrites({ renderer, engine }: SurveyContext, node: DataNode, custom: string | undefined): Unknown[] {
  const unknowns: Unknown[] = [];
  if (node.resource_type === "snapshot" && renderer.hasCustomStrategy(node))
    unknowns.push({ kind: "custom snapshot strategy" });
  if (node.resource_type === "function" && engine.dialect.userFunctions?.showsBodies === false)
    unknowns.push({ kind: "hidden body" });
  const macro = custom?.slice(custom.lastIndexOf(".") + 1);
  if (macro?.startsWith("materialization_"))
    unknowns.push({ kind: "custom materialization", name: String(node.config.materialized) });
  else if (macro !== undefined) unknowns.push({ kind: "materialization macro", name: macro });
  return unknowns;
}

/** Undefined unless it is an `external` model. A mistake in its config is reported when it is built. */
async function outputOf(
  context: SurveyContext,
  session: ReadSession,
  node: DataNode,
  options: RenderOptions,
): Promise<ExternalOutput | undefined> {
  if (node.config.materialized !== "external") return undefined;
  const rendering = externalConfig(context, node, { ...options, warehouse: undefined, silent: true });
  return unlessRefused(rendering.then((config) => externalOutput(context, session, node, config)));
}

/** Whether a macro of the project's materializes the node. A table that a macro only fills is merged and kept like any other. */
export function isCustomWrite(renderer: SurveyContext["renderer"], node: DataNode): boolean {
  if (renderer.creationMacro(node)) return node.config.materialized === "view";
  return renderer.customMaterialization(node) !== undefined;
}

/** A template that asks whether its table is there must not go on from the empty one that a rollback has left for none. */
function hiding(port: QueryPort, { key }: Dialect, hidden: Relation): QueryPort {
  return { ...port, find: async (relation) => (key(relation) === key(hidden) ? undefined : port.find(relation)) };
}

type Found = Pick<
  DefinedNode,
  "invocation" | "relation" | "relationStatus" | "existing" | "record" | "incremental" | "sample"
>;

/** What stands under the node's name, and how the node is rendered because of that. */
export async function lookUp(
  { context, state }: SurveyScope,
  node: DataNode,
  { session, warehouse, unselected, isReplay }: SurveyOptions,
): Promise<Found & { readonly options: RenderOptions & Pick<SurveyOptions, "warehouse"> }> {
  const given = unselected ? withoutFlags(context.invocation) : context.invocation;
  // A function holds no rows, and its callers outlast this build, so it always reads the whole of its inputs.
  const invocation = node.resource_type === "function" ? { ...given, empty: false } : given;
  const relation = relationOf(node);
  if (!state.knows(relation)) await state.load(session, [relation]);
  // How a table is replaced does not depend on its rows. They are looked at only if all else says to skip it.
  const isReplaced = !keepsHistory(node) && state.record(relation)?.node === node.unique_id;
  const relationStatus =
    isReplaced && state.isUnchecked(relation) ? "unverified" : await state.relationStatus(session, relation);
  const sample = sampleOf(node, context.project.nodes, invocation);
  const found = { relationStatus, existing: state.entry(relation), record: state.record(relation), sample };
  const incremental = !isReplay && isIncremental(node, invocation, found);
  // A project's own materialization must not add to such a table.
  const lacksRows = found.record?.emptied && !incremental && !hasRealRows(found);
  const standsForNone = lacksRows && found.record?.unsettled === "rolled back";
  const options = {
    warehouse: standsForNone ? hiding(warehouse, context.engine.dialect, relation) : warehouse,
    incremental: incremental && node.resource_type === "model",
    fullRefresh: isReplay || (lacksRows && context.renderer.customMaterialization(node) ? true : undefined),
    empty: invocation.empty,
    sample: sample && { start: timeText(sample.start), end: timeText(sample.end) },
    silent: unselected,
    window: hasCursor(node) ? ANY_BATCH : undefined,
  };
  return { ...found, invocation, relation, incremental, options };
}

export async function define(survey: SurveyScope, node: DataNode, asked: SurveyOptions): Promise<DefinedNode> {
  const { context, relationIndex } = survey;
  const { renderer, hash } = context;
  const { dialect } = context.engine;
  const { privateInputs } = context.project;
  const { session } = asked;
  let found = await lookUp(survey, node, asked);
  const renames = found.incremental ? await columnRenames(session, dialect, node) : undefined;
  const warehouse = new RenamedTable(survey, session, renames).through(found.options.warehouse);
  const { relation } = found;
  const options = { ...found.options, warehouse };

  if (node.whorl.fault) throw nodeFault(node, "CANNOT_RUN", node.whorl.fault);
  const parts = configParts(node, hash);
  parts[SETTINGS_PART] = survey.settingsHash;
  const reads: Reads[] = [];
  const unknowns: Unknown[] = [];
  let rendered: Rendered | undefined;
  let storedSql: NodeFacts["storedSql"];
  let footprint: Footprint | undefined;
  let code = "";
  let logic: Origins["logic"];

  if (isLoaded(node)) {
    const version = await context.loadVersion(node);
    if (typeof version === "string") parts[ROWS_PART] = version;
    else unknowns.push(version);
    const declared = Object.values(node.columns).flatMap(({ name, data_type: type }) => (type ? [name, type] : []));
    if (node.resource_type === "source" && declared.length > 0) parts["columns' types"] = hash(declared.join("\0"));
  } else {
    const writes = new OwnWrites(
      relation,
      dialect,
      (name) => session.candidates(name, survey.ambient),
      options.warehouse,
    );
    rendered = await renderer.render(node, { ...options, warehouse: writes.port });
    if (writes.mayHaveWritten) {
      unknowns.push({ kind: "template writes" });
      const now = await lookUp(survey, node, asked);
      found = { ...now, relationStatus: now.existing && now.record ? "altered" : now.relationStatus };
    }
    const reading = readRendered(context, node, rendered);
    if (rendered.python) unknowns.push(...pythonUnknowns(node));
    footprint = withoutTrustedReads(context, node, reading.footprint, rendered.reads.nodes, rendered.pieces);
    code = hashCode(context, node);
    reads.push(rendered.reads);
    // A password that is written out in a model is masked, and masked SQL must never be run.
    const isTemplate = isPrivate(rendered.reads, privateInputs) || context.mask(rendered.sql) !== rendered.sql;
    storedSql = { sql: isTemplate ? node.raw_code : rendered.sql, isTemplate };
    parts[options.incremental ? "incremental sql" : "sql"] =
      (await unstampedHash(context, node, options, rendered)) ?? reading.hash;
    if (rendered.overloads) parts.overloads = hash(rendered.overloads.map((sql) => hashSql(context, sql)).join());
    if (node.config.materialized === "incremental") {
      const otherBranch = { ...options, incremental: !options.incremental, warehouse: undefined, silent: true };
      const other = await unlessRefused(renderer.render(node, otherBranch));
      parts[options.incremental ? "sql" : "incremental sql"] = other
        ? ((await unstampedHash(context, node, otherBranch, other)) ?? readRendered(context, node, other).hash)
        : UNRENDERED;
      if (other) reads.push(other.reads);
      if (node.resource_type === "model")
        logic = await logicOrigins(context, node, other ? [rendered, other] : [rendered], found);
      if (mergesByClauses(dialect, node)) unknowns.push({ kind: "merge clauses" });
      else if (strategyMacro(renderer, dialect, node)) unknowns.push({ kind: "strategy macro" });
    }
  }

  const hooks = await inspectHooks(survey, session, node, rendered?.header, options);
  Object.assign(parts, hooks.parts);
  unknowns.push(...hooks.unknowns);
  if (hooks.changesSettings && footprint?.readsDate) unknowns.push({ kind: "date under own settings" });
  const custom = renderer.creationMacro(node) ?? renderer.customMaterialization(node);
  if (custom) parts.materialization = custom.hash;
  unknowns.push(...unseenWrites(context, node, custom?.id));
  const output = await outputOf(context, session, node, options);
  if (output) parts["external file"] = output.definition;
  if (node.config.materialized === "external" && output?.version === undefined) unknowns.push({ kind: "external" });
  const refs = [...(rendered?.reads.nodes ?? []), ...hooks.reads.flatMap((read) => read.nodes)];
  reads.push(...hooks.reads);
  const origins = {
    ...originsOf(code, reads),
    logic,
    inlined: inlinedOf(context, node, rendered),
    quoted: quotableValues(node, parts, reads, privateInputs),
  };
  const definition = definitionOf(parts, origins, hash);
  // An external model's files, like an unknown, are looked at anew in every build.
  const writesOnlyItself = hooks.writes.every(({ target }) => target === "own");
  // A key keeps one text, and the artifacts need that of each overload too.
  if (
    unknowns.length === 0 &&
    !output &&
    !rendered?.overloads &&
    writesOnlyItself &&
    !Object.values(parts).includes(UNRENDERED)
  ) {
    const { before, after, changesScope } = hooks;
    const template: Template = {
      ...{ definition: definition.hash, sql: rendered?.sql, refs, incremental: found.incremental },
      footprints: footprint ? [footprint] : [],
      hooks: Object.keys(hooks.parts).length > 0 ? { before, after, changesScope } : undefined,
    };
    survey.keys.keep(node, template, reads, parts[ROWS_PART]);
  }
  return {
    ...{ ...found, options, renames, record: recordWithRenames(node, found.record) },
    ...{ node, rendered, storedSql, footprint, hooks, refs, unknowns, definition },
    grantsHash: grantsAndCommentsHash(node, hash),
    isCustom: isCustomWrite(renderer, node),
    output: output?.version,
    volatile: rendered?.reads.volatile,
    declaresRename: logic && declaresRename(context, node, refs),
    queriedParents: asked.toBeWritten && rendered?.reads.queried ? relationIndex.pendingParents(node) : [],
    hasOnTableExists: dialect.traits.hasOnTableExists,
    tableName: dialect.name(relation),
    label: relationIndex.label,
  };
}

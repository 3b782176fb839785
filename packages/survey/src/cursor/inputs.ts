// The inputs that whorl filters for a cursor model.
import { type Column, type DataNode, isDataNode, isEphemeral, labelOf, type Node } from "@whorl/core";
import { cursorValue, findColumn, TIME_KINDS } from "@whorl/dialects";
import type { CursorSettings } from "@whorl/planner";
import { analyze, trimStatement } from "@whorl/sql";
import type { SurveyContext } from "../context.ts";
import type { DefinedNode } from "../define.ts";
import { type CursorModel, type CursorRelation, cursorFault, cursorRelationOf } from "./columns.ts";

export interface CursorInput extends CursorRelation {
  readonly id: string;
}

type Reading = Pick<DefinedNode, "options" | "rendered">;

async function fromOf(
  { renderer, engine: { dialect } }: SurveyContext,
  input: DataNode,
  { options }: Reading,
): Promise<string> {
  if (input.resource_type === "source" && input.whorl.location) return input.whorl.location;
  const staged = options.overrides?.get(input.unique_id);
  let sql = staged?.kind === "query" ? staged.sql : undefined;
  if (input.resource_type === "model" && isEphemeral(input)) {
    ({ sql } = await renderer.render(input, { ...options, incremental: false, silent: true }));
  }
  if (sql !== undefined) return `(\n${trimStatement(sql, dialect.syntax)}\n) as _whorl_input`;
  return dialect.name(staged?.kind === "relation" ? staged.relation : renderer.resolve(input));
}

function dataNodes({ project }: SurveyContext, ids: readonly string[]): DataNode[] {
  return [...new Set(ids)].flatMap((id) => {
    const node = project.nodes.get(id);
    return node && isDataNode(node) ? [node] : [];
  });
}

function named(node: Node, read: readonly DataNode[], name: string): DataNode {
  const exact = read.filter((input) => labelOf(input) === name);
  const [found, other] = exact.length > 0 ? exact : read.filter((input) => input.name === name);
  if (found && !other) return found;
  const fault = found ? "which could be several of its inputs" : "which the model does not read";
  throw cursorFault(
    node,
    `cursor_inputs names ${name}, ${fault}`,
    `It reads: ${read.map(labelOf).join(", ") || "nothing"}.`,
  );
}

/** The parents that have a column of this name. */
async function parentsWith(
  context: SurveyContext,
  model: CursorModel,
  name: string,
  reading: Reading,
): Promise<{ parent: DataNode; from: string; column: Column }[]> {
  const having = [];
  for (const parent of dataNodes(context, model.node.depends_on.nodes)) {
    const from = await fromOf(context, parent, reading);
    const column = findColumn(await model.session.describe(`select * from ${from}`), name);
    if (column) having.push({ parent, from, column });
  }
  return having;
}

/** The name of the one input column that the query makes `column` from. Where that is not known, its own. */
function originOf({ dialect }: CursorModel, column: string, { rendered }: Reading): string {
  const { columns } = analyze(rendered?.sql ?? "", dialect.syntax, () => undefined);
  const own = columns.find(({ name }) => dialect.columnKey(name) === dialect.columnKey(column));
  const [origin = column, other] = new Set(own?.origins.map((each) => each.column));
  return other === undefined ? origin : column;
}

/** Where the engine has no type for times, the values must tell. */
async function holdsTimes({ session, dialect }: CursorModel, { from, column }: CursorRelation): Promise<boolean> {
  if (dialect.traits.typed) return TIME_KINDS.includes(column.kind);
  const isOther = `${column.sql} is not null and ${cursorValue(dialect, column, "timestamp")} is null`;
  return (await session.query(`select 1 from ${from} where ${isOther} limit 1`)).rows.length === 0;
}

/** For a model with no input to filter: the parents whose times still show how far back its rows can be made. */
export async function unfilteredInputsOf(
  context: SurveyContext,
  model: CursorModel,
  settings: CursorSettings,
  reading: Reading,
): Promise<CursorInput[]> {
  const named = await parentsWith(context, model, settings.column, reading);
  const parents = named[0]
    ? named
    : await parentsWith(context, model, originOf(model, settings.column, reading), reading);
  const inputs: CursorInput[] = [];
  for (const { parent, from, column } of parents) {
    const relation = {
      label: labelOf(parent),
      from,
      column: { sql: model.dialect.quote(column.name), kind: column.kind },
    };
    if (await holdsTimes(model, relation)) inputs.push({ id: parent.unique_id, ...relation });
  }
  return inputs;
}

/** The one parent that has the cursor's column. */
async function implied(
  context: SurveyContext,
  model: CursorModel,
  column: string,
  reading: Reading,
): Promise<DataNode[]> {
  const parents = dataNodes(context, model.node.depends_on.nodes);
  const having = (await parentsWith(context, model, column, reading)).map(({ parent }) => parent);
  const [example] = [...having, ...parents];
  if (having.length === 1 || !example) return having;
  const fault = having.length === 0 ? "None of its inputs has" : `${having.map(labelOf).join(" and ")} each have`;
  const hint = `Say which to filter, and by what: cursor_inputs={'${labelOf(example)}': '${having.length === 0 ? "its_column" : column}'}.`;
  throw cursorFault(model.node, `${fault} the cursor's column, ${column}`, hint);
}

async function listed(
  context: SurveyContext,
  model: CursorModel,
  settings: CursorSettings,
  reading: Reading,
): Promise<[DataNode, string][]> {
  const { node } = model;
  if (settings.microbatch) {
    return dataNodes(context, node.depends_on.nodes).flatMap((parent) =>
      typeof parent.config.event_time === "string" ? [[parent, parent.config.event_time]] : [],
    );
  }
  if (!settings.inputs)
    return (await implied(context, model, settings.column, reading)).map((parent) => [parent, settings.column]);
  const read = dataNodes(context, [...node.depends_on.nodes, ...(reading.rendered?.reads.nodes ?? [])]);
  return Object.entries(settings.inputs).map(([name, column]) => [named(node, read, name), column]);
}

export async function inputsOf(
  context: SurveyContext,
  model: CursorModel,
  settings: CursorSettings,
  reading: Reading,
): Promise<CursorInput[]> {
  const inputs: CursorInput[] = [];
  for (const [input, column] of await listed(context, model, settings, reading)) {
    inputs.push({
      id: input.unique_id,
      ...(await cursorRelationOf(model, labelOf(input), await fromOf(context, input, reading), column)),
    });
  }
  if (inputs.length === 0 && (settings.start === undefined || settings.type === "integer")) {
    const hint = "Read one with ref or source. Without any, a timestamp cursor runs from cursor_start to the clock.";
    throw cursorFault(model.node, "it has no input to take its windows from", hint);
  }
  return inputs;
}

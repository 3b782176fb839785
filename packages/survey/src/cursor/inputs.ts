// The inputs of a cursor model: which of them whorl filters, and how far each reaches.
import { type DataNode, hasRows, isEphemeral, labelOf, type Node, nodesIn } from "@whorl/core";
import { cursorValue, findColumn, sampleSql, TIME_KINDS } from "@whorl/dialects";
import { type InputRows, watchedGrains } from "@whorl/planner";
import { analyze, trimStatement } from "@whorl/sql";
import {
  type CursorRelation,
  countNullCursors,
  cursorFault,
  cursorRelationOf,
  extentOf,
  leastInEach,
} from "./columns.ts";
import type { CursorScope } from "./scope.ts";

interface CursorInput extends CursorRelation {
  readonly id: string;
}

export type MeasuredInput = CursorInput & InputRows;

async function allRowsOf({ context, dialect, defined }: CursorScope, input: DataNode): Promise<string> {
  const { options } = defined;
  if (input.resource_type === "source" && input.whorl.location) return input.whorl.location;
  if (input.resource_type !== "model" || !isEphemeral(input)) return dialect.name(context.renderer.resolve(input));
  const { sql } = await context.renderer.render(input, { ...options, incremental: false, silent: true });
  return `(\n${trimStatement(sql, dialect.syntax)}\n) as _whorl_input`;
}

/** What follows `from` to give the input's rows, as far as the model reads them. */
async function fromOf(scope: CursorScope, input: DataNode): Promise<string> {
  const from = await allRowsOf(scope, input);
  const where = sampleSql(scope.dialect, input, scope.defined.options.sample);
  return where === undefined ? from : `(select * from ${from} where ${where}) as _whorl_sample`;
}

/** The model's parents, and the nodes with the ids `more`. */
function parentsOf({ context, node }: CursorScope, more: readonly string[] = []): DataNode[] {
  return nodesIn(context.project, new Set([...node.depends_on.nodes, ...more])).filter(hasRows);
}

function named(node: Node, read: readonly DataNode[], name: string): DataNode {
  const exact = read.filter((input) => labelOf(input) === name);
  const [found, other] = exact.length > 0 ? exact : read.filter((input) => input.name === name);
  if (found && !other) return found;
  const fault = found ? "which could be several of its inputs" : "which the model does not read";
  const hint = `It reads: ${read.map(labelOf).join(", ") || "nothing"}.`;
  throw cursorFault(node, `cursor_inputs names ${name}, ${fault}`, hint);
}

/** The parents that have a column of this name, as inputs by that column. */
async function parentsWith(scope: CursorScope, name: string): Promise<CursorInput[]> {
  const having: CursorInput[] = [];
  for (const parent of parentsOf(scope)) {
    const from = await fromOf(scope, parent);
    const found = findColumn(await scope.session.describe(`select * from ${from}`), name);
    const column = found && { sql: scope.dialect.quote(found.name), kind: found.kind };
    if (column) having.push({ id: parent.unique_id, label: labelOf(parent), from, column });
  }
  return having;
}

/** The name of the one input column that the query makes the cursor's from. Where that is not known, the cursor's own. */
function originOf({ dialect, defined, settings: { column } }: CursorScope): string {
  const { columns } = analyze(defined.rendered?.sql ?? "", dialect.syntax, () => undefined);
  const own = columns.find(({ name }) => dialect.columnKey(name) === dialect.columnKey(column));
  const [origin = column, other] = new Set(own?.origins.map((each) => each.column));
  return other === undefined ? origin : column;
}

/** Where the engine has no type for times, the values must tell. */
async function holdsTimes({ session, dialect }: CursorScope, { from, column }: CursorRelation): Promise<boolean> {
  if (dialect.traits.typed) return TIME_KINDS.includes(column.kind);
  const isOther = `${column.sql} is not null and ${cursorValue(dialect, column, "timestamp")} is null`;
  return (await session.query(`select 1 from ${from} where ${isOther} limit 1`)).rows.length === 0;
}

/** For a model with no input to filter: the parents whose times still show how far back its rows can be made. */
async function unfilteredInputsOf(scope: CursorScope): Promise<CursorInput[]> {
  const named = await parentsWith(scope, scope.settings.column);
  const inputs: CursorInput[] = [];
  for (const input of named[0] ? named : await parentsWith(scope, originOf(scope)))
    if (await holdsTimes(scope, input)) inputs.push(input);
  return inputs;
}

/** The one parent that has the cursor's column. */
async function implied(scope: CursorScope): Promise<DataNode[]> {
  const { column } = scope.settings;
  const parents = parentsOf(scope);
  const ids = (await parentsWith(scope, column)).map(({ id }) => id);
  const having = parents.filter(({ unique_id: id }) => ids.includes(id));
  const [example] = [...having, ...parents];
  if (having.length === 1 || !example) return having;
  const fault = having.length === 0 ? "None of its inputs has" : `${having.map(labelOf).join(" and ")} each have`;
  const hint = `Say which to filter, and by what: cursor_inputs={'${labelOf(example)}': '${having.length === 0 ? "its_column" : column}'}.`;
  throw cursorFault(scope.node, `${fault} the cursor's column, ${column}`, hint);
}

/** Each node to filter, with its column as the config has it. */
async function listedNodes(scope: CursorScope): Promise<[DataNode, string][]> {
  const { node, settings, defined } = scope;
  if (settings.microbatch) {
    return parentsOf(scope).flatMap((parent) =>
      typeof parent.config.event_time === "string" ? [[parent, parent.config.event_time]] : [],
    );
  }
  if (!settings.inputs) return (await implied(scope)).map((parent) => [parent, settings.column]);
  const read = parentsOf(scope, defined.rendered?.reads.nodes);
  return Object.entries(settings.inputs).map(([name, column]) => [named(node, read, name), column]);
}

async function filteredInputsOf(scope: CursorScope): Promise<CursorInput[]> {
  const inputs: CursorInput[] = [];
  for (const [input, column] of await listedNodes(scope)) {
    const relation = await cursorRelationOf(scope, labelOf(input), await fromOf(scope, input), column);
    inputs.push({ id: input.unique_id, ...relation });
  }
  if (inputs.length === 0 && (scope.settings.start === undefined || scope.type === "integer")) {
    const hint = "Read one with ref or source. Without any, a timestamp cursor runs from cursor_start to the clock.";
    throw cursorFault(scope.node, "it has no input to take its windows from", hint);
  }
  return inputs;
}

/**
 * `listed` are filtered by the window. `dated` show how far back rows can be made: they are the listed ones, or without
 * any, the parents that have times. Under `--empty` every input counts as empty.
 */
export async function measureInputs(scope: CursorScope): Promise<Record<"listed" | "dated", MeasuredInput[]>> {
  const { context, node } = scope;
  const { empty } = context.invocation;
  const filtered = await filteredInputsOf(scope);
  const dated: MeasuredInput[] = [];
  for (const input of filtered.length > 0 ? filtered : await unfilteredInputsOf(scope)) {
    const extent = empty ? undefined : await extentOf(scope, input, scope.clock);
    const grains = extent ? watchedGrains(scope.settings, extent) : [];
    const firsts = await leastInEach(scope, input, grains);
    dated.push({ ...input, extent, gaps: grains.map(({ start, end }, at) => ({ start, end: firsts[at] ?? end })) });
  }
  for (const input of empty ? [] : filtered) {
    const nulls = await countNullCursors(scope, input);
    if (nulls === 0) continue;
    const text = `${node.name} never reads the ${nulls} row(s) of ${input.label} whose ${input.column.sql} is null: they are in no window.`;
    context.emit({ kind: "warning", name: "NullCursor", text, place: node.whorl });
  }
  return { listed: filtered.length > 0 ? dated : [], dated };
}

// Renders one text of a node, and injects the ephemeral models that it reads.
import {
  askedIn,
  EphemeralError,
  type FunctionNode,
  ifRefused,
  type ModelNode,
  type Node,
  nodeFault,
  type Place,
  perObject,
  type Reads,
  type Rendered,
  type RenderOptions,
  type SqlNode,
  UNSET,
} from "@whorl/core";
import { prependCtes, trimStatement } from "@whorl/sql";
import { NodeContext } from "../context/node-context.ts";
import { RelationValue } from "../context/objects/relation.ts";
import { located } from "../context/templates.ts";
import type { Question } from "../context/trace.ts";
import { renderCode } from "./node-text.ts";
import type { ProjectView } from "./project-view.ts";
import { RunMode } from "./run-mode.ts";

/** A render before injection. */
interface Piece extends Rendered {
  readonly ephemerals: readonly string[];
}

interface Located {
  readonly node: SqlNode;
  readonly piece: Piece;
  /** The file's line for each line of the piece, when they were asked for. */
  readonly lines: number[] | undefined;
}

/** What `materialized` gives is a name, and every `is_incremental()` asks for it. */
function readsSettings({ project }: ProjectView, node: Node, { trace, inputs }: RunMode): boolean {
  const isSetting = ([kind, key]: Question): boolean =>
    kind === "model" || (kind === "config" && key !== "materialized" && (node.config[key] ?? null) !== null);
  const isLocated = (input: Node | undefined): boolean => input?.resource_type === "source" && !!input.whorl.location;
  return (
    trace.readSettings ||
    [...trace.questions.values()].some(isSetting) ||
    [...inputs].some((id) => isLocated(project.nodes.get(id)))
  );
}

function readsOf(view: ProjectView, node: Node, mode: RunMode): Reads {
  const { setup } = view;
  const { trace, inputs } = mode;
  const env = Object.entries(trace.env).map(([name, value]) => [name, value === undefined ? UNSET : setup.hash(value)]);
  const macros = [...trace.macros].map((macro) => [
    macro.package_name === setup.projectName ? macro.name : `${macro.package_name}.${macro.name}`,
    view.hashOf(macro),
  ]);
  const asked: string[] = [];
  for (const [text, [kind]] of trace.questions) if (kind !== "config" && kind !== "model") asked.push(text);
  return {
    nodes: [...inputs],
    vars: { ...trace.vars },
    defaulted: [...trace.defaulted],
    env: Object.fromEntries(env),
    macros: Object.fromEntries(macros),
    queried: trace.queried,
    settings: readsSettings(view, node, mode),
    volatile: trace.volatile,
    asked: trace.repeatable ? asked : undefined,
  };
}

/** A render is asked for again soon or never: by a second attempt, or by the next reader of an ephemeral model. */
const REMEMBERED_NODES = 200;
const rememberedIn = perObject((_view: ProjectView) => new Map<Node, Map<string, Piece>>());

/** The node's repeatable renders in this command, if it is among the latest to be rendered. */
function piecesOf(view: ProjectView, node: Node): Map<string, Piece> {
  const remembered = rememberedIn(view);
  const pieces = remembered.get(node) ?? new Map<string, Piece>();
  remembered.delete(node);
  remembered.set(node, pieces);
  const [oldest = node] = remembered.keys();
  if (remembered.size > REMEMBERED_NODES) remembered.delete(oldest);
  return pieces;
}

/** Undefined for a render whose options the key does not hold. */
function keyFor(text: string | undefined, options: RenderOptions): string | undefined {
  const { overrides, window, unitTest, results, incremental = false, fullRefresh, empty, sample } = options;
  if (overrides?.size || empty || sample || unitTest || results) return undefined;
  return JSON.stringify([text, incremental, fullRefresh, window]);
}

async function renderPiece(
  view: ProjectView,
  node: Node,
  text: string | undefined,
  options: RenderOptions,
  lines?: number[],
): Promise<Piece> {
  const [pieces, key] = [piecesOf(view, node), lines ? undefined : keyFor(text, options)];
  const known = key && pieces.get(key);
  if (known) return known;
  const isInGraph = ["model", "snapshot", "function", "test"].includes(node.resource_type);
  const parents = isInGraph && text === undefined && !options.unitTest ? node.depends_on.nodes : undefined;
  const mode = new RunMode(view, node, options, { parents });
  const context = new NodeContext(view, node, mode, mode.trace);
  try {
    const sql = mode.redirect(await (text === undefined ? renderCode(context, lines) : context.render(text)));
    const takesHeader = node.resource_type !== "test" || view.setup.flags.require_sql_header_in_test_configs === true;
    const configured = takesHeader && text === undefined && mode.header === undefined && context.config("sql_header");
    const given = takesHeader ? mode.header : undefined;
    const header = typeof configured === "string" ? await context.render(configured) : given;
    const piece = { sql, header, reads: readsOf(view, node, mode), ephemerals: [...mode.ephemerals] };
    if (key && mode.trace.repeatable) pieces.set(key, piece);
    return piece;
  } catch (error) {
    throw located(error, node.whorl);
  }
}

export function merged(all: readonly Reads[]): Reads {
  const union = (kind: "vars" | "env" | "macros"): Record<string, string> =>
    Object.fromEntries(all.flatMap((reads) => Object.entries(reads[kind])));
  return {
    nodes: [...new Set(all.flatMap(({ nodes }) => nodes))],
    vars: union("vars"),
    defaulted: all.flatMap(({ defaulted }) => defaulted),
    env: union("env"),
    macros: union("macros"),
    queried: all.some(({ queried }) => queried),
    settings: all.some(({ settings }) => settings),
    volatile: all.find(({ volatile }) => volatile)?.volatile,
    asked: askedIn(all),
  };
}

/** The ephemeral models that a piece reads, each once and after those that it reads itself. */
async function ancestorsOf(view: ProjectView, of: Piece, options: RenderOptions, mapped: boolean): Promise<Located[]> {
  const [seen, ordered] = [new Set<string>(), [] as Located[]];
  const inherited = { ...options, incremental: false };
  const visit = async ({ ephemerals }: Piece): Promise<void> => {
    for (const id of ephemerals) {
      if (seen.has(id)) continue;
      seen.add(id);
      const node = view.project.nodes.get(id) as ModelNode;
      if (node.whorl.fault) throw nodeFault(node, "CANNOT_RUN", node.whorl.fault);
      const lines = mapped ? [] : undefined;
      const piece = await renderPiece(view, node, undefined, inherited, lines).catch(
        ifRefused((error) => {
          throw new EphemeralError(node.name, error);
        }),
      );
      await visit(piece);
      ordered.push({ node, piece, lines });
    }
  };
  await visit(of);
  return ordered;
}

function inject({ dialect }: ProjectView, piece: Piece, ancestors: readonly Located[]): string {
  const ctes = ancestors.map(({ node, piece: { sql } }) => ({
    name: RelationValue.cte(dialect, node.alias).str(),
    sql,
  }));
  return prependCtes(piece.sql, dialect.syntax, ctes);
}

/** Each is the function itself, with the body and the file of one of its overloads. */
const overloadsOf = perObject((node: FunctionNode) =>
  (node.overloads ?? []).map(({ raw_body }, at) => ({
    ...node,
    raw_code: raw_body,
    whorl: { ...node.whorl, ...node.whorl.bodies?.[at] },
  })),
);

export async function compileNode(view: ProjectView, node: SqlNode, options: RenderOptions): Promise<Rendered> {
  const own = await compileQuery(view, node, undefined, options);
  if (node.resource_type !== "function" || !node.overloads) return own;
  const others: Rendered[] = [];
  for (const overload of overloadsOf(node)) others.push(await compileQuery(view, overload, undefined, options));
  return { ...own, overloads: others.map(({ sql }) => sql), reads: merged([own, ...others].map(({ reads }) => reads)) };
}

/** `text` is a template to render in place of the node's own. */
export async function compileQuery(
  view: ProjectView,
  node: SqlNode,
  text: string | undefined,
  options: RenderOptions,
): Promise<Rendered> {
  const piece = await renderPiece(view, node, text, options);
  if (piece.ephemerals.length === 0) return piece;
  const ancestors = await ancestorsOf(view, piece, options, false);
  const reads = merged([piece.reads, ...ancestors.map((each) => each.piece.reads)]);
  const pieces = new Map([{ node, piece }, ...ancestors].map((each) => [each.node.unique_id, each.piece.sql]));
  return { sql: inject(view, piece, ancestors), pieces, header: piece.header, reads };
}

/** As in dbt, a hook gets no CTEs: it may be any statement. */
export function compileText(view: ProjectView, node: Node, text: string, options: RenderOptions): Promise<Rendered> {
  return renderPiece(view, node, text, options);
}

function lineBreaks(text: string): number {
  return text.split("\n").length - 1;
}

export async function locateLine(view: ProjectView, node: SqlNode, line: number, given: RenderOptions): Promise<Place> {
  const [options, lines] = [{ ...given, silent: true }, [] as number[]];
  const piece = await renderPiece(view, node, undefined, options, lines);
  const ancestors = await ancestorsOf(view, piece, options, true);
  const sql = inject(view, piece, ancestors);
  let injectedAbove = 0;
  let searched = 0;
  for (const ancestor of ancestors) {
    const body = trimStatement(ancestor.piece.sql, view.dialect.syntax);
    const start = sql.indexOf(`(\n${body}\n)`, searched) + 2;
    const offset = line - 1 - lineBreaks(sql.slice(0, start));
    if (offset < 0) break;
    if (offset <= lineBreaks(body)) {
      const trimmed = lineBreaks(ancestor.piece.sql.slice(0, ancestor.piece.sql.indexOf(body)));
      return { file: ancestor.node.whorl.file, line: ancestor.lines?.[trimmed + offset] };
    }
    injectedAbove += lineBreaks(body) + 2;
    searched = start + body.length;
  }
  return { file: node.whorl.file, line: lines[line - 1 - injectedAbove] ?? node.whorl.line };
}

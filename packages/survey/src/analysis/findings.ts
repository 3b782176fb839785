// The analysis of one rendered query, cached by content, and its findings as an error in the user's own file.
import { placeText, type RenderOptions, remember, type SqlNode, unlessRefused, WhorlError } from "@whorl/core";
import { analyze, type Finding, type Name } from "@whorl/sql";
import { type ReadSession, StatementError } from "@whorl/warehouse";
import type { SurveyContext } from "../context.ts";
import { readSql } from "../reading.ts";

/** Undefined where they are not known, and null for a table that is not there. */
export type TableColumns = readonly string[] | null | undefined;

export interface RenderedQuery {
  readonly node: SqlNode;
  readonly sql: string;
  /** What it was rendered with. */
  readonly options: RenderOptions;
}

export interface Analysed {
  readonly findings: readonly Finding[];
  /** The query's columns, where the name of each is certain. */
  readonly columns: readonly string[] | null;
}

export const SQL_ANALYSIS = "SQL_ANALYSIS";
const MOST_REPORTED = 10;

/** `isOwn` says whether a name means the table of the query's own node. */
export async function analyseSql(
  context: SurveyContext,
  sql: string,
  columnsOf: (table: Name) => Promise<TableColumns>,
  isOwn?: (table: Name) => Promise<boolean>,
): Promise<Analysed> {
  const { cache, engine, hash } = context;
  const { type, syntax, columnKey } = engine.dialect;
  const tables = new Map<string, TableColumns>();
  let own: Name | undefined;
  for (const name of readSql(context, sql).footprint.tables) {
    tables.set(JSON.stringify(name), await columnsOf(name));
    if (await isOwn?.(name)) own = name;
  }
  const known = [...tables].filter(([, columns]) => columns !== undefined);
  return remember(cache, `sql analysis ${type}`, hash(JSON.stringify([sql, known, own])), () => {
    const { findings, columns, unlisted } = analyze(sql, syntax, (name) => tables.get(JSON.stringify(name)), own);
    const distinct = new Set(columns.filter(({ named }) => named).map(({ name }) => columnKey(name)));
    const isCertain = !unlisted && findings.length === 0 && distinct.size === columns.length;
    return { findings, columns: isCertain ? columns.map(({ name }) => name) : null };
  });
}

/** A name as SQL spells it. */
export function spelled({ engine }: SurveyContext, name: Name): string {
  return name.map(({ text, quoted }) => (quoted ? engine.dialect.quote(text) : text)).join(".");
}

/** The names of a query's columns, or null if the engine refuses it. Call it outside a transaction. */
export async function described(session: ReadSession, sql: string): Promise<string[] | null> {
  return (await unlessRefused(session.describe(sql), StatementError))?.map(({ name }) => name) ?? null;
}

/** The first finding gives the error its place and its hint. `remarks` follow the findings. */
export async function errorOf(
  { renderer }: SurveyContext,
  { node, sql, options }: RenderedQuery,
  findings: readonly Finding[],
  ...remarks: string[]
): Promise<WhorlError> {
  const placed = [];
  for (const finding of findings.slice(0, MOST_REPORTED)) {
    const line = sql.slice(0, finding.start).split("\n").length;
    const place = await renderer.locate(node, line, { ...options, silent: true }).catch(() => node.whorl);
    placed.push({ ...finding, place });
  }
  const [first, ...others] = placed;
  const lines = others.map(({ place, message }) => `${placeText(place)}: ${message}`);
  if (findings.length > placed.length) lines.push(`and ${findings.length - placed.length} more`);
  return new WhorlError(SQL_ANALYSIS, [first?.message, ...lines, ...remarks].join("\n"), first);
}

// SQL text, read for what it says and what it touches.
import { isPythonModel, perObject, type Relation, type SqlNode } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import { inspectQuery, normalize, type QueryFacts, trimStatement } from "@whorl/sql";
import type { Engine } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";

export interface HashedSql {
  /** A hash of the text, comments and layout aside. */
  readonly hash: string;
  readonly footprint: Footprint;
}

export function footprintOf({ functions: _functions, ...footprint }: QueryFacts): Footprint {
  return footprint;
}

/** By the SQL, for as long as the engine is open. */
const hashes = perObject((_engine: Engine) => new Map<string, string>());
const readings = perObject((_engine: Engine) => new Map<string, HashedSql>());

export function hashSql({ engine, hash }: Pick<SurveyContext, "engine" | "hash">, sql: string): string {
  const known = hashes(engine).get(sql) ?? hash(normalize(sql, engine.dialect.syntax));
  hashes(engine).set(sql, known);
  return known;
}

/** Of a node's own text. In Python, layout counts. */
export function hashCode(context: Pick<SurveyContext, "engine" | "hash">, node: SqlNode): string {
  return isPythonModel(node) ? context.hash(node.raw_code) : hashSql(context, node.raw_code);
}

export function readSql({ engine, hash }: SurveyContext, sql: string): HashedSql {
  const { syntax } = engine.dialect;
  const known = readings(engine).get(sql) ?? {
    hash: hash(normalize(sql, syntax)),
    footprint: footprintOf(inspectQuery(sql, syntax)),
  };
  readings(engine).set(sql, known);
  return known;
}

/** A node's SQL without what would end a statement around it. */
export function queryOf({ engine }: Pick<SurveyContext, "engine">, sql: string): string {
  return trimStatement(sql, engine.dialect.syntax);
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** For text that cannot be followed: a test of whether it holds every word of a relation's name. */
export function mentionedIn(text: string): (relation: Relation) => boolean {
  const words = new Set(wordsIn(text));
  return ({ identifier }) => wordsIn(identifier).every((word) => words.has(word));
}

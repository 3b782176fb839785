// SQL text, read for what it says and what it touches. The answers are cached by content.
import { type Relation, remember } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import { inspectQuery, normalize, type QueryFacts, trimStatement } from "@whorl/sql";
import type { SurveyContext } from "./context.ts";

export interface HashedSql {
  /** A hash of the text, comments and layout aside. */
  readonly hash: string;
  readonly footprint: Footprint;
}

export function footprintOf({ functions: _functions, ...footprint }: QueryFacts): Footprint {
  return footprint;
}

export function hashSql(
  { cache, engine, hash }: Pick<SurveyContext, "cache" | "engine" | "hash">,
  sql: string,
): string {
  const { type, syntax } = engine.dialect;
  return remember(cache, `sql hash ${type}`, hash(sql), () => hash(normalize(sql, syntax)));
}

export function readSql({ cache, engine, hash }: SurveyContext, sql: string): HashedSql {
  const { type, syntax } = engine.dialect;
  return remember(cache, `sql facts ${type}`, hash(sql), () => ({
    hash: hash(normalize(sql, syntax)),
    footprint: footprintOf(inspectQuery(sql, syntax)),
  }));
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

// SQL text, read for what it says and what it touches. The answers are cached by content.
import { remember } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import { inspectQuery, normalize, type QueryFacts, trimStatement } from "@whorl/sql";
import type { SurveyContext } from "./context.ts";

export interface Reading {
  /** A hash of the text, comments and layout aside. */
  readonly hash: string;
  readonly footprint: Footprint;
}

export function footprintOf({ tables, foreignFunctions, unknowns, readsDate }: QueryFacts): Footprint {
  return { tables, foreignFunctions, unknowns, readsDate };
}

export function hashSql(
  { cache, engine, hash }: Pick<SurveyContext, "cache" | "engine" | "hash">,
  sql: string,
): string {
  const { flavor } = engine.dialect;
  return remember(cache, `sql hash ${flavor}`, hash(sql), () => hash(normalize(sql, flavor)));
}

export function readSql({ cache, engine, hash }: SurveyContext, sql: string): Reading {
  const { flavor } = engine.dialect;
  return remember(cache, `sql facts ${flavor}`, hash(sql), () => ({
    hash: hash(normalize(sql, flavor)),
    footprint: footprintOf(inspectQuery(sql, flavor)),
  }));
}

/** A node's SQL without what would end a statement around it. */
export function queryOf({ engine }: Pick<SurveyContext, "engine">, sql: string): string {
  return trimStatement(sql, engine.dialect.flavor);
}

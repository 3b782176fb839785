// Facts about SQL text: its tokens, what it reads and writes, and how to point it at other relations.

export type { Flavor, Flavor as Syntax } from "@whorl/core";
export { type Analysis, analyze } from "./analysis/analyze.ts";
export type { Finding } from "./analysis/context.ts";
export type { Origin } from "./analysis/shape.ts";
export { type Effect, effectsOf } from "./facts/effects.ts";
export { inspectQuery, type QueryFacts, type Unknown } from "./facts/inspect-query.ts";
export { type Target, targetsOf } from "./facts/targets.ts";
export type { UnknownKind } from "./facts/volatility.ts";
export { prependCtes } from "./rewrite/prepend-ctes.ts";
export { type Replacement, replaceRelations } from "./rewrite/replace-relations.ts";
export { normalize } from "./text/normalize.ts";
export { splitStatements, trimStatement } from "./text/statements.ts";
export { type Token, tokenize } from "./text/tokenize.ts";
export { type Name, type NamePart, nameText, partKey } from "./text/tokens.ts";

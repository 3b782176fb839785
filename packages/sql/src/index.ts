// Facts about SQL text: its tokens, what it reads and writes, and how to point it at other relations.

export { type Analysis, analyze } from "./analysis/analyze.ts";
export type { Finding } from "./analysis/context.ts";
export { EVERY_COLUMN, isGuess, type Origin, type ValueOrigins } from "./analysis/shape.ts";
export { traceQuery } from "./analysis/trace.ts";
export type { Clause } from "./analysis/use-log.ts";
export { alterationOf, type Effect, effectsOf } from "./facts/effects.ts";
export {
  inspectQuery,
  isOpaqueCall,
  pastConditions,
  type QueryFacts,
  type UnknownInput,
} from "./facts/inspect-query.ts";
export { type ChangedRelation, targetsOf } from "./facts/targets.ts";
export { isBuiltInName, type UseKind, useOf } from "./facts/uses.ts";
export { deletedRowsQuery } from "./rewrite/deleted-rows.ts";
export { asQuery, replaceValues, soleExpression } from "./rewrite/function-body.ts";
export { prependCtes } from "./rewrite/prepend-ctes.ts";
export { byName, type Replacement, replaceRelations } from "./rewrite/replace-relations.ts";
export type { Dependence, FunctionCall, Functions, UnknownKind } from "./syntax/functions.ts";
export type { Syntax } from "./syntax/syntax.ts";
export { quoteWithEscapes } from "./text/escapes.ts";
export {
  lowerAscii,
  type Name,
  type NamePart,
  nameText,
  partKey,
  quoteName,
  relationPartKey,
  storedName,
  writtenPart,
} from "./text/names.ts";
export { normalize } from "./text/normalize.ts";
export { splitStatements, trimStatement } from "./text/statements.ts";
export { type Token, tokenize } from "./text/tokenize.ts";
export { Tokens } from "./text/tokens.ts";
export { words } from "./text/words.ts";

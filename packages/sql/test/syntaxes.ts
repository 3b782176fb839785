// The real engines' syntaxes, which the `dialects` package supplies.
import { dialectForParsing, type EngineType } from "../../dialects/src/index.ts";
import type { Syntax } from "../src/index.ts";

export type { EngineType };

export function syntaxOf(engine: EngineType): Syntax {
  return dialectForParsing(engine).syntax;
}

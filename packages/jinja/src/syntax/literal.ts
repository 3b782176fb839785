// Reads a Python literal from text, as `ast.literal_eval` does.

import { TemplateError } from "../error.ts";
import { Dict, type DictEntry } from "../values/dict.ts";
import { float, numberOf, readFloat } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import { applySign } from "../values/operators.ts";
import { Tuple } from "../values/sequences.ts";
import { PySet } from "../values/set.ts";
import { TemplateCursor } from "./cursor.ts";
import { tokenize } from "./lexer.ts";
import { CONSTANTS, parsePrimary } from "./operands.ts";

/** `undefined` if the text is not a literal. */
export function literalEval(text: string): Value | undefined {
  // Jinja's lexer wants a digit on both sides of the point; Python does not.
  if (/^\s*[-+]?(\.\d+|\d+\.)\s*$/.test(text)) return float(readFloat(text) as number);
  try {
    const cursor = new TemplateCursor(tokenize(`{{ (${text}) }}`, "", 1), "");
    cursor.next();
    const value = readLiteral(cursor);
    return text.trim() && cursor.accept("}}") && cursor.token.type === "end" ? value : undefined;
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

function readLiteral(cursor: TemplateCursor): Value {
  const { type, text } = cursor.token;
  if (cursor.at("(") || cursor.at("[") || cursor.at("{")) return cursor.nested(() => readContainer(cursor));
  const signed = cursor.accept("-") || cursor.accept("+");
  if (type === "name" && !(CONSTANTS.has(text) && /^[A-Z]/.test(text))) cursor.unexpected("a literal");
  const node = parsePrimary(cursor);
  if (node.kind !== "literal" || (signed && numberOf(node.value) === undefined)) return cursor.unexpected("a literal");
  return signed ? applySign(text as "-" | "+", node.value) : node.value;
}

function readContainer(cursor: TemplateCursor): Value {
  const open = cursor.next().text;
  const items: Value[] = [];
  const entries: DictEntry[] = [];
  let hasComma = false;
  cursor.separated(")]}".charAt("([{".indexOf(open)), () => {
    const item = readLiteral(cursor);
    if (open === "{" && cursor.accept(":")) entries.push([item, readLiteral(cursor)]);
    else items.push(item);
    hasComma ||= cursor.at(",");
  });
  if (open === "[") return items;
  if (open === "(") return items.length === 1 && !hasComma ? (items[0] as Value) : new Tuple(items);
  if (items.length === 0) return new Dict(entries);
  return entries.length === 0 ? new PySet(items) : cursor.unexpected("':'");
}

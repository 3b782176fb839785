// The names in a statement that may stand for something a user has defined: a type, an operator, an overload of a built-in.
// Without a catalog nobody can tell, so this lists too many, and the caller keeps those that the warehouse has.

import { isInfix, isReserved, takesParentheses } from "../parser/keywords.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { lowerAscii } from "../text/names.ts";
import type { Tokens } from "../text/tokens.ts";
import { words } from "../text/words.ts";

/** `field` is the `f` of `t.f`, which may mean `f(t)`. `row type` is a table's name, used as a type. */
export type UseKind = "type" | "row type" | "collation" | "operator" | "overload" | "field";

/** A use as text, such as `type raw.mood`. It has at most one qualifier. */
export function useOf(kind: UseKind | "column type", ...name: readonly string[]): string {
  return `${kind} ${lowerAscii(name.slice(-2).join("."))}`;
}

/** Whether a call of this name, in lower case, passes for the engine's own without a look at the warehouse. */
export function isBuiltInName(name: string, { functions }: Syntax): boolean {
  return functions.isPure(name) || takesParentheses(name) || functions.ofFunction(name) !== undefined;
}

const precedesColumn = words("( , add column exists");
const OPERATOR = /^[-+*/<>=~!@#%^&|`?]+$/;

/** The operators that keywords and other spellings stand for. */
const IMPLIED: ReadonlyMap<string, readonly string[]> = new Map([
  ...["case", "nullif", "distinct", "using", "natural", "=="].map((word): [string, string[]] => [word, ["="]]),
  ["in", ["=", "<>"]],
  ["!=", ["<>"]],
  ["between", ["<", "<=", ">", ">="]],
  ["like", ["~~", "!~~"]],
  ["ilike", ["~~*", "!~~*"]],
  ["similar", ["~", "!~"]],
  ["glob", ["~~~"]],
]);

/** Whether the name at `at` follows a column's name, as in `(a mood, b mood)` and `add column a mood`. */
function followsColumn(tokens: Tokens, at: number): boolean {
  const before = tokens.key(at - 1);
  if (before === "type" || before === "returning") return true;
  return tokens.isName(at - 1) && precedesColumn(tokens.key(at - 2)) && !isReserved(before) && !isInfix(before);
}

function kindsAt(tokens: Tokens, at: number, end: number, opened: number): UseKind[] {
  const before = tokens.key(at - 1);
  const isCastTo = before === "::" || (before === "as" && /^(try_)?cast$/.test(tokens.key(opened - 1)));
  if (isCastTo) return ["type", "row type"];
  if (before === "collate") return ["collation"];
  if (tokens.list[end]?.kind === "string" || followsColumn(tokens, at)) return ["type"];
  // As in `map(mood, int)`.
  return tokens.key(opened - 1) === "map" ? ["type"] : [];
}

/** Each word of the strings among the arguments in the brackets at `open`. */
function typesInStrings(tokens: Tokens, open: number): string[] {
  const strings = tokens.list.slice(open, tokens.skip(open)).filter(({ kind }) => kind === "string");
  return strings
    .flatMap(({ text }) => text.match(/\w+(\.\w+)*/g) ?? [])
    .map((name) => useOf("type", ...name.split(".")));
}

/** Each once, as `useOf` gives them. */
export function usesIn(tokens: Tokens): string[] {
  const uses = new Set<string>();
  const opened: number[] = [];
  for (let at = 0; at < tokens.list.length; at++) {
    const key = tokens.key(at);
    for (const operator of IMPLIED.get(key) ?? []) uses.add(useOf("operator", operator));
    if (key === "(") opened.push(at);
    else if (key === ")") opened.pop();
    else if (OPERATOR.test(key)) {
      const schema = tokens.key(at - 1) === "." && tokens.key(at - 4) === "operator" ? [tokens.part(at - 2).text] : [];
      uses.add(useOf("operator", ...schema, key));
    } else if (tokens.isName(at) && tokens.key(at - 1) === ".") {
      if (tokens.syntax.functions.takingRow.length > 0 && tokens.key(at + 1) !== "(")
        uses.add(useOf("field", tokens.part(at).text));
    } else if (tokens.isName(at)) {
      const end = tokens.nameEnd(at);
      const kinds = kindsAt(tokens, at, end, opened.at(-1) ?? -1);
      const isCall = tokens.key(end) === "(";
      if (isCall && isBuiltInName(lowerAscii(tokens.part(end - 1).text), tokens.syntax)) kinds.push("overload");
      if (isCall && tokens.syntax.functions.takesTypeNames(key))
        for (const use of typesInStrings(tokens, end)) uses.add(use);
      for (const kind of kinds) uses.add(useOf(kind, ...tokens.name(at).map(({ text }) => text)));
    }
  }
  return [...uses];
}

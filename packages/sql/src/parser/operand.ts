// What stands between operators: literals, names, calls, `case`, and whatever is in brackets.

import { lowerAscii } from "../text/names.ts";
import { type Cursor, Stuck } from "./cursor.ts";
import { readExpression, readOrdering, skipTimeUnits, skipType } from "./expression.ts";
import { hasOwnGrammar, isAggregate, isConstant, isFrameWord, isReserved, takesParentheses } from "./keywords.ts";
import { readQuery, startsQuery } from "./query.ts";
import { noUses, type Uses } from "./tree.ts";

export function readOperand(cursor: Cursor, uses: Uses): void {
  const kind = cursor.kind();
  const key = cursor.key();
  const { starExpressions, unreserved } = cursor.grammar;
  if (kind === "parameter" && /^\$\d/.test(cursor.tokens.text(cursor.at, cursor.at + 1))) uses.unnamed = true;
  if (kind === "string" && !(cursor.key(1) === "." && cursor.grammar.stringsAsNames)) skipString(cursor);
  else if (kind === "number" || kind === "parameter" || key === "?") cursor.skip();
  else if (key === "(") readGroup(cursor, uses, () => readArguments(cursor, uses, ""));
  else if (key === "[" || key === "{") readCollection(cursor, uses);
  else if (cursor.key(1) === "<" && /^(array|struct|range)$/.test(key) && cursor.has("typed constructors"))
    readConstructor(cursor, uses);
  else if (key === "case") cursor.nested(() => readCase(cursor, uses));
  else if (key === "*" && starExpressions && ["(", "by"].includes(cursor.key(-1))) readStar(cursor, uses);
  else if (!cursor.isName() || isReserved(key) || (key === "end" && !unreserved.includes(key))) {
    throw cursor.stuck("an expression");
  } else if (!takeTypedLiteral(cursor, uses)) readNamed(cursor, uses);
}

/** Reads the inside of the bracket here. If that is not understood, any name in it may or may not be a column. */
export function readGroup(cursor: Cursor, uses: Uses, read: () => void, isDoubtful = false): void {
  const { tokens, at: open } = cursor;
  const close = tokens.skip(open) - 1;
  const { references, queries } = uses;
  const before = { references: references.length, queries: queries.length };
  try {
    cursor.at++;
    cursor.nested(read);
    if (cursor.at !== close) throw cursor.stuck(`"," or "${tokens.key(close)}"`);
    if (isDoubtful) for (const reference of references.slice(before.references)) reference.doubtful = true;
  } catch (error) {
    if (!(error instanceof Stuck) || (error.certain && !isDoubtful)) throw error;
    references.length = before.references;
    queries.length = before.queries;
    cursor.noteReads(open + 1, close);
    for (cursor.at = open + 1; cursor.at < close; ) {
      if (!tokens.isName(cursor.at) || isReserved(cursor.key())) cursor.at++;
      else references.push({ ...cursor.mention(), doubtful: true });
    }
  }
  cursor.at = close + 1;
}

function readStar(cursor: Cursor, uses: Uses): void {
  cursor.skip();
  uses.spreads = true;
  uses.unnamed = true;
}

/** `array<int64>[1]`, `struct<a int64>(1)`, `range<date> '…'`. */
function readConstructor(cursor: Cursor, uses: Uses): void {
  cursor.skip();
  let depth = 0;
  do {
    if (cursor.ends()) throw cursor.unsure();
    depth += cursor.key() === "<" ? 1 : /^>+$/.test(cursor.key()) ? -cursor.key().length : 0;
    cursor.skip();
  } while (depth > 0);
  readOperand(cursor, uses);
}

function skipString(cursor: Cursor): void {
  do cursor.skip();
  while (cursor.kind() === "string" && cursor.grammar.adjacentStrings);
}

function readCase(cursor: Cursor, uses: Uses): void {
  cursor.skip();
  if (cursor.key() !== "when") readExpression(cursor, uses);
  do {
    cursor.expect("when");
    readExpression(cursor, uses);
    cursor.expect("then");
    readExpression(cursor, uses);
  } while (cursor.key() === "when");
  if (cursor.take("else")) readExpression(cursor, uses);
  cursor.expect("end");
}

/** A list, an array, a struct or a map. A struct's keys and a comprehension's variable are no columns, but a map's keys may be. */
function readCollection(cursor: Cursor, uses: Uses): void {
  const close = cursor.tokens.skip(cursor.at) - 1;
  const hasKeys = cursor.key() === "{" || !cursor.tokens.syntax.text.nameForms.includes("path after colon");
  const isMap = cursor.key() === "{" && cursor.key(-1) === "map";
  const readEntry = (): void => {
    if (isMap) {
      readExpression(cursor, uses);
      cursor.expect(":");
    } else if (hasKeys && cursor.key(1) === ":") cursor.at += 2;
    readExpression(cursor, uses);
  };
  readGroup(cursor, uses, () => {
    if (cursor.at < close) cursor.list(readEntry, () => cursor.at === close);
  });
}

/** `date '2025-01-01'`, `timestamp with time zone '…'`, `interval 3 day`. */
function takeTypedLiteral(cursor: Cursor, uses: Uses): boolean {
  if (!cursor.grammar.typedLiterals) return false;
  if (cursor.has("interval expressions") && cursor.take("interval")) {
    readExpression(cursor, uses);
    skipTimeUnits(cursor);
    return true;
  }
  if (cursor.key() === "interval") {
    const signed = cursor.grammar.signedIntervals && /^[-+]$/.test(cursor.key(1)) && cursor.kind(2) === "string";
    if (!signed && cursor.kind(1) !== "string" && cursor.kind(1) !== "number" && cursor.key(1) !== "(") return false;
    cursor.at += signed ? 2 : 1;
    readOperand(cursor, uses);
    if (cursor.kind() === "string") cursor.skip();
    skipTimeUnits(cursor);
    return true;
  }
  const from = cursor.at;
  skipType(cursor);
  if (cursor.kind() === "string") skipString(cursor);
  else cursor.at = from;
  return cursor.at > from;
}

function readNamed(cursor: Cursor, uses: Uses): void {
  const key = cursor.key();
  if (key === "collation" && cursor.key(1) === "for") throw cursor.unsure();
  const isTable = cursor.grammar.inTakesTable && cursor.key(-1) === "in";
  const { name, start, end } = cursor.mention();
  if (cursor.key() === "(") {
    // `price.round()` may call a function on a column.
    if (name.length > 1) uses.references.push({ name: name.slice(0, -1), start, end, doubtful: true });
    readCall(cursor, uses, lowerAscii(name.at(-1)?.text ?? ""));
  } else if ((key === "array" && cursor.key() === "[") || (key === "map" && cursor.key() === "{")) {
    readCollection(cursor, uses);
  } else if (isTable) cursor.missedReads = true;
  else {
    const isEngines =
      cursor.tokens.syntax.functions.ofKeyword(name.length > 1 ? `.${cursor.key(-1)}` : key) !== undefined;
    uses.references.push({ name, start, end, doubtful: isConstant(key) || isEngines || cursor.key() === "." });
  }
}

/** From a call's opening parenthesis to the end of its window. */
export function readCall(cursor: Cursor, uses: Uses, name: string): void {
  const { expanding, hasMacros, isPure } = cursor.tokens.syntax.functions;
  if (expanding.includes(name)) uses.spreads = true;
  if (name === "columns" || name === "identifier") uses.unnamed = true;
  const isMacro = hasMacros && !isPure(name) && !takesParentheses(name);
  const { tokens, at: open } = cursor;
  const [first, queries] = [uses.references.length, uses.queries.length];
  readGroup(cursor, uses, () => readArguments(cursor, uses, name), isMacro || hasOwnGrammar(name));
  if (cursor.take("within", "group")) readGroup(cursor, uses, () => readWindow(cursor, uses));
  if (cursor.key(1) === "(" && cursor.take("filter")) {
    readGroup(cursor, uses, () => {
      cursor.take("where");
      readExpression(cursor, uses);
    });
  }
  cursor.take("export_state");
  if (cursor.key(1) === "nulls" && cursor.takeAny("ignore", "respect")) cursor.skip();
  // With a second argument, `max` and `min` may be plain functions.
  const isSummary = isAggregate(name) && cursor.key() !== "over" && tokens.find(open + 1, (key) => key === ",") < 0;
  const aggregated = isSummary && uses.queries.length === queries ? uses.references.slice(first) : [];
  for (const reference of aggregated) reference.aggregated = aggregated;
  if (cursor.key() !== "over" || cursor.ends(1) || cursor.key(1) === "," || isReserved(cursor.key(1))) return;
  cursor.skip();
  if (cursor.key() === "(") readGroup(cursor, uses, () => readWindow(cursor, uses));
  else cursor.part();
}

export function readArguments(cursor: Cursor, uses: Uses, name: string): void {
  if (startsQuery(cursor) && name !== "trim") {
    uses.queries.push({ query: readQuery(cursor), valued: name !== "exists" });
    return;
  }
  if (name === "extract" && cursor.key(1) === "(" && cursor.key(4) === "from") cursor.at += 5;
  else if (name === "extract" && (cursor.key(1) === "from" || cursor.key(1) === ",")) cursor.at += 2;
  if (name === "trim") for (const word of ["both", "leading", "trailing", "from"]) cursor.take(word);
  cursor.takeAny("distinct", "all");
  if (cursor.key(1) === ")" && cursor.take("*") && (name !== "count" || cursor.key(-2) !== "(")) uses.unnamed = true;
  if (cursor.key() !== ")" && cursor.key() !== "order") {
    let position = 0;
    const unit = cursor.tokens.syntax.functions.unitArgument(name);
    do cursor.list(() => readArgument(cursor, position++ === unit ? noUses() : uses, name));
    while (/^(substring|trim|overlay)$/.test(name) && cursor.takeAny("from", "for", "placing"));
  }
  if (/^(try_|safe_)?cast$/.test(name)) {
    cursor.expect("as");
    while (!cursor.ends()) cursor.skip();
  }
  if (cursor.key(1) === "nulls") cursor.at += 2;
  if (cursor.take("having") && cursor.takeAny("max", "min")) readExpression(cursor, uses);
  if (cursor.take("order", "by")) readOrdering(cursor, uses);
  if (cursor.key(1) === "nulls") cursor.at += 2;
  if (cursor.has("typed constructors") && cursor.take("limit")) readExpression(cursor, uses);
  if (cursor.has("typed constructors") && /^(group|where)$/.test(cursor.key())) throw cursor.unsure();
}

function readArgument(cursor: Cursor, uses: Uses, name: string): void {
  if (cursor.key(1) === ":=" || cursor.key(1) === "=>") cursor.at += 2;
  const { tokens, at } = cursor;
  const first = uses.references.length;
  const arrow = tokens.skip(at);
  readExpression(cursor, uses);
  if (name === "struct" && cursor.has("typed constructors") && cursor.take("as")) cursor.part();
  if (tokens.key(arrow) !== "->" || !cursor.grammar.lambdas) return;
  const parameters = new Set(tokens.list.slice(at, arrow).map((_, index) => lowerAscii(tokens.part(at + index).text)));
  for (const reference of uses.references.slice(first)) {
    if (parameters.has(lowerAscii(reference.name[0]?.text ?? ""))) reference.doubtful = true;
  }
}

/** The inside of `over (…)`. */
export function readWindow(cursor: Cursor, uses: Uses): void {
  if (cursor.isName() && cursor.key(1) !== "by" && !isFrameWord(cursor.key())) cursor.skip();
  if (cursor.take("partition", "by")) {
    cursor.list(
      () => readExpression(cursor, uses),
      () => cursor.ends() || cursor.key() === "order",
    );
  }
  if (cursor.take("order", "by")) readOrdering(cursor, uses);
  if (isFrameWord(cursor.key())) cursor.passOver();
}

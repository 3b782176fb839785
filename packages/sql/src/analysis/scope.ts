// What a name in an expression means: the search through a select's tables, its aliases and the queries around it.

import type { ColumnReference } from "../parser/tree.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { lowerAscii, type Name, type NamePart, nameText, partKey, storedName } from "../text/names.ts";
import { words } from "../text/words.ts";
import { COMPUTED, type ColumnSet, type Field, guess, originsOf, rowOf, type ValueOrigins } from "./shape.ts";

/** One table of a from clause. */
export interface Source {
  /** What qualifies its columns; absent where the engine makes a name up. */
  readonly name: NamePart | undefined;
  readonly shape: ColumnSet;
}

export interface Scope {
  readonly sources: readonly Source[];
  /** What `*` gives, in which a `using` column comes once. */
  readonly all: ColumnSet;
  /** The select's own columns that this clause may name. They settle an ambiguity too. */
  readonly aliases?: ReadonlyMap<string, ValueOrigins>;
  /** Engines differ on whether this scope is in sight, so nothing in it is ambiguous. */
  readonly lenient?: boolean;
  readonly outer: Scope | undefined;
}

export interface Fault {
  /** An unknown table is a slip within the query. A missing one is not in the warehouse, which may change. */
  readonly code: "UNKNOWN_COLUMN" | "AMBIGUOUS_COLUMN" | "UNKNOWN_TABLE" | "MISSING_TABLE";
  readonly message: string;
  /** The names that were there to choose from. */
  readonly known: readonly string[];
}

/** The names that an engine may give to expressions in which they are not written. */
const isImpliedName =
  words(`int2 int4 int8 float4 float8 bool numeric varchar bpchar varbit timestamptz timetz btrim ltrim
  rtrim timezone row column1`);

export function resolve(reference: ColumnReference, scope: Scope, syntax: Syntax): ValueOrigins | Fault {
  const [first, second] = reference.name;
  if (!first) return COMPUTED;
  return second ? resolveQualified(reference, scope, syntax) : resolveBare(first, scope, syntax);
}

export function sourcesNamed(part: NamePart, scope: Scope, syntax: Syntax): Source[] {
  const key = partKey(part, syntax);
  return scope.sources.filter(({ name }) => name && partKey(name, syntax) === key);
}

/** The column's value if the shape has it, or may have it. */
export function lookUp(shape: ColumnSet, part: NamePart, syntax: Syntax): ValueOrigins | undefined {
  const key = partKey(part, syntax);
  const found = shape.withKey(key)[0] ?? shape.unlisted?.(storedName(part, syntax));
  if (found) return found;
  const { numbersRepeatedColumns, hiddenColumns } = syntax.scopes;
  const repeated = numbersRepeatedColumns ? shape.withKey(key.replace(/([_:]\d+)+$/, "")) : [];
  if (repeated.length > 1) return { origins: originsOf(repeated), copied: false };
  const lower = lowerAscii(part.text);
  const mayName = ({ name }: Field): boolean =>
    part.quoted || lowerAscii(name).includes(lower) || isImpliedName(lower) || /^(_?col|column|unnamed)\d*/.test(lower);
  return hiddenColumns.test(key) || shape.withKey(undefined).some(mayName) ? COMPUTED : undefined;
}

function resolveBare(part: NamePart, innermost: Scope, syntax: Syntax): ValueOrigins | Fault {
  const key = partKey(part, syntax);
  for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
    const [field, rival] = scope.all.withKey(key);
    const alias = scope.aliases?.get(key);
    if (field && rival && !alias && !scope.lenient) {
      const holders = scope.sources.filter(({ shape }) => shape.withKey(key).length > 0);
      if (holders.length > 1) return ambiguity(part, holders);
    }
    const value = field ?? alias ?? lookUp(scope.all, part, syntax);
    if (value && !field && scope.all.unlisted && (alias || isInOuterTable(part, scope, syntax))) {
      return { origins: originsOf([value, guess(storedName(part, syntax))]), copied: value.copied };
    }
    if (value) return value;
    const row = syntax.scopes.tableAsRow === "never" ? undefined : sourcesNamed(part, scope, syntax)[0];
    if (row) return rowOf(row.shape);
    if (syntax.scopes.subqueryNames?.test(key)) return COMPUTED;
  }
  return unknownColumn(part, innermost.sources);
}

/** A table whose columns are not known may lack the name, which is then that of a query around it. */
function isInOuterTable(part: NamePart, { outer }: Scope, syntax: Syntax): boolean {
  if (!outer) return false;
  return (outer.sources.length > 0 && !!lookUp(outer.all, part, syntax)) || isInOuterTable(part, outer, syntax);
}

/** For a name that is not followed: any of its parts may be a column. */
export function guessAt(name: Name, syntax: Syntax): ValueOrigins {
  return { origins: originsOf(name.map((part) => guess(storedName(part, syntax)))), copied: false };
}

function resolveQualified({ name }: ColumnReference, innermost: Scope, syntax: Syntax): ValueOrigins | Fault {
  const { structFields, tableAsRow, keywordQualifiers } = syntax.scopes;
  let fault: Fault | undefined;
  for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
    const here = scope;
    // The table may come after a schema and a database.
    for (const [at, column] of name.slice(1, 4).entries()) {
      const sources = sourcesNamed(name[at] ?? column, scope, syntax);
      for (const { shape } of sources) {
        const value = lookUp(shape, column, syntax);
        if (value) return at + 2 < name.length ? { ...value, copied: false } : value;
      }
      if (sources.length > 0) fault ??= unknownColumn(column, sources);
      if (sources[0] && syntax.functions.takingRow.includes(partKey(column, syntax))) return rowOf(sources[0].shape);
    }
    const [row] =
      tableAsRow === "qualified too" ? name.slice(-1).flatMap((part) => sourcesNamed(part, here, syntax)) : [];
    if (!fault && row) return rowOf(row.shape);
    if (!fault && scope.sources.some((source) => !source.name)) return guessAt(name, syntax);
  }
  const [head = { text: "", quoted: false }] = name;
  if (structFields) {
    const struct = resolveBare(head, innermost, syntax);
    const isColumn = !fault || sourcesNamed(head, innermost, syntax).length === 0 || hasColumn(head, innermost, syntax);
    if ("origins" in struct && isColumn) return { ...struct, copied: false };
    if (keywordQualifiers.includes("alias") && lowerAscii(head.text) === "alias") return COMPUTED;
  }
  return fault ?? unknownQualifier(nameText(name.slice(0, -1)), innermost);
}

function hasColumn(part: NamePart, innermost: Scope, syntax: Syntax): boolean {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
    if (scope.aliases?.has(partKey(part, syntax)) || lookUp(scope.all, part, syntax)) return true;
  }
  return false;
}

function namesOf(sources: readonly Source[]): string[] {
  return sources.flatMap(({ name }) => (name ? [name.text] : []));
}

export function unknownQualifier(qualifier: string, scope: Scope): Fault {
  const message = `no table here is called "${qualifier}"`;
  return { code: "UNKNOWN_TABLE", message, known: namesOf(scope.sources) };
}

export function unknownColumn(part: NamePart, sources: readonly Source[]): Fault {
  const names = namesOf(sources);
  const known = sources.flatMap(({ shape }) => shape.fields.flatMap(({ key, name }) => (key ? [name] : [])));
  const place = names.length > 0 && names.length === sources.length ? ` in ${names.join(" or ")}` : "";
  return { code: "UNKNOWN_COLUMN", message: `there is no column "${part.text}"${place}`, known };
}

function ambiguity(part: NamePart, holders: readonly Source[]): Fault {
  const known = namesOf(holders).map((name) => `${name}.${part.text}`);
  return { code: "AMBIGUOUS_COLUMN", message: `the column "${part.text}" is in more than one table`, known };
}

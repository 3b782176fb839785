// Points a rendered query at other relations: a staging table, a fixture, a filtered subquery.

import { findMentions, type TableMention } from "../facts/mentions.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { lowerAscii, quoteName } from "../text/names.ts";
import { type Token, tokenize } from "../text/tokenize.ts";
import { Tokens } from "../text/tokens.ts";

export interface Replacement {
  /** A relation as the template printed it. */
  readonly rendered: string;
  /** Another name, or a query in parentheses. */
  readonly by: string;
  /** As it is to be written: quoted, if it needs to be. */
  readonly alias: string;
}

interface Occurrence {
  readonly replacement: Replacement;
  readonly at: number;
  readonly end: number;
  /** Set where it stands as a table. */
  readonly table: TableMention | undefined;
  /** A column's name follows. */
  readonly qualifies: boolean;
}

/** Whether a statement other than a query names its relation at `at`. */
function followsVerb(tokens: Tokens, at: number): boolean {
  const before = tokens.key(at - 1);
  if (before === "on")
    return /^(grant|revoke)$/.test(tokens.key(0)) || [1, 2].some((word) => tokens.key(word) === "index");
  return /^(into|update|table|view|exists|analyze|truncate)$/.test(before);
}

function findOccurrences(
  tokens: Tokens,
  tables: readonly TableMention[],
  replacements: readonly Replacement[],
): Occurrence[] {
  const spelling = (list: readonly Token[]): string => list.map((token) => token.text).join("");
  const bySpelling = new Map(replacements.map((each) => [spelling(tokenize(each.rendered, tokens.syntax)), each]));
  const tableAt = new Map(tables.map((table) => [table.at, table]));
  const occurrences: Occurrence[] = [];
  for (let at = 0; at < tokens.list.length; at = tokens.isName(at) ? tokens.nameEnd(at) : at + 1) {
    if (!tokens.isName(at) || tokens.key(at - 1) === ".") continue;
    const table = tableAt.get(at);
    const nameEnd = tokens.nameEnd(at);
    for (let end = Math.min(nameEnd, at + 5); end > at; end -= 2) {
      const replacement = bySpelling.get(spelling(tokens.list.slice(at, end)));
      if (!replacement) continue;
      const qualifies = tokens.key(end) === ".";
      // A one-part name could as well be a column, an alias or a CTE.
      const isRelation = end > at + 1 || followsVerb(tokens, at);
      if (table ? !qualifies : qualifies || isRelation) occurrences.push({ replacement, at, end, table, qualifies });
      break;
    }
  }
  return occurrences;
}

/** The alias of each replacement that gets one. `raw.orders` and `main.orders` cannot both be `orders` where they meet. */
function chooseAliases(
  tokens: Tokens,
  tables: readonly TableMention[],
  found: readonly Occurrence[],
): Map<Replacement, string> {
  const aliasText = ({ alias }: Replacement): string => new Tokens(alias, tokens.syntax).part(0).text;
  const replacedAt = new Map(found.map(({ at, replacement }) => [at, replacement]));
  const qualifiers = new Set(found.filter(({ qualifies }) => qualifies).map(({ replacement }) => replacement));
  const namesakes = new Map<string, TableMention[]>();
  for (const table of tables.filter(({ isBare }) => isBare)) {
    const replacement = replacedAt.get(table.at);
    const key = lowerAscii(replacement ? aliasText(replacement) : tokens.part(table.end - 1).text);
    namesakes.set(key, namesakes.get(key) ?? []);
    namesakes.get(key)?.push(table);
  }
  const aliases = new Map<Replacement, string>();
  for (const group of namesakes.values()) {
    for (const table of group) {
      const replacement = replacedAt.get(table.at);
      if (!replacement || aliases.has(replacement)) continue;
      const own = new Set(group.filter(({ at }) => replacedAt.get(at) === replacement).map(({ clause }) => clause));
      const clashes = group.some(
        ({ at, clause }) => replacedAt.get(at) !== replacement && (qualifiers.has(replacement) || own.has(clause)),
      );
      const distinct = quoteName(`${aliasText(replacement)}_${aliases.size + 1}`, tokens.syntax);
      aliases.set(replacement, clashes ? distinct : replacement.alias);
    }
  }
  return aliases;
}

/**
 * Replaces each `rendered` by its `by`, outside strings and comments. A table without an alias gets `alias`, so that
 * `orders.id` keeps working, and `rendered.id` becomes `alias.id`.
 */
export function replaceRelations(sql: string, syntax: Syntax, replacements: readonly Replacement[]): string {
  if (replacements.length === 0) return sql;
  const tokens = new Tokens(sql, syntax);
  const { tables } = findMentions(tokens);
  const occurrences = findOccurrences(tokens, tables, replacements);
  const aliases = chooseAliases(tokens, tables, occurrences);
  const written = new Set(occurrences.filter((each) => !each.table && !each.qualifies).map((each) => each.replacement));
  let text = "";
  let copied = 0;
  for (const { replacement, at, end, table, qualifies } of occurrences) {
    const alias = aliases.get(replacement);
    if (qualifies && alias === undefined && end === at + 1 && !written.has(replacement)) continue;
    const refusesAlias = !syntax.grammar.deleteTakesAlias && tokens.key(at - 2) === "delete";
    const asTable = table?.isBare && !refusesAlias ? `${replacement.by} as ${alias}` : replacement.by;
    text += sql.slice(copied, tokens.list[at]?.start) + (qualifies ? (alias ?? replacement.by) : asTable);
    copied = tokens.list[end - 1]?.end ?? copied;
  }
  return text + sql.slice(copied);
}

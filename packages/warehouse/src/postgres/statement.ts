// What can be told of a statement before it runs: what it names, and whether it could reach a table in some other way.
import { postgres, storedPart } from "@whorl/dialects";
import { effectsOf, words as keywords, type Token, tokenize } from "@whorl/sql";
import { type Ask, texts } from "../shared/rows.ts";

export interface Statement {
  readonly sql: string;
  readonly tokens: readonly Token[];
  /** Its first words in lower case, without `or replace`, `unique` and the like. */
  readonly opening: string;
  /** Every name and keyword, as the server would read them: in its text, in its strings and in the functions that it calls. */
  readonly words: ReadonlySet<string>;
  /** Those by which it may reach a relation that its own text does not name: through a function, a `do` block or a `regclass`. */
  readonly hiddenWords: ReadonlySet<string>;
  /** Whether it reads the catalog or runs SQL that it puts together, so that it may reach any relation. */
  readonly isDynamic: boolean;
  /** False where it only reads or writes rows, or is about the session. */
  readonly mayAttach: boolean;
}

export const ABOUT_ROWS = /^(select|with|values|table|insert|update|delete|merge|analy[sz]e|\()/;
export const ABOUT_SESSION =
  /^(set|reset|show|savepoint|release|rollback|vacuum|lock|listen|notify|discard|checkpoint)\b/;
const MODIFIER = /^(or|replace|unique|temp|temporary|unlogged|recursive)$/;
const CATALOG =
  /^(information_schema|pg_(class|attr\w+|index\w*|constraint|tables|views|matviews|polic\w+|trigger|rules|stat\w*|depend|inherits|publication\w*))$/;
/** What makes a name of a string. */
const RESOLVER = /^((to_)?regclass|pg_(?!sleep|advisory|notify|catalog)\w+|has_\w+_privilege|\w+_to_xml\w*)$/;
const DDL = ["create", "alter", "drop", "grant", "revoke", "comment"];

export function isName(token: Token | undefined): token is Token {
  return token?.kind === "word" || token?.kind === "quoted";
}

export function storedWord({ text }: Token): string {
  return storedPart(text, false, postgres.syntax);
}

const precedesRelation = keywords(
  "from join update using only into table view on references analyze analyse cluster truncate lock like , (",
);

/** A relation's name with its schema, and maybe its database, as the tokens from `first` to `last`. */
interface Mention {
  readonly name: string;
  readonly first: number;
  readonly last: number;
}

/** In `a.b.c`, either `a.b` or `b.c` may be the relation, so both are given. */
export function mentionsIn(tokens: readonly Token[]): Mention[] {
  return tokens.flatMap((token, last) => {
    const schema = tokens[last - 2];
    if (!isName(token) || tokens[last - 1]?.key !== "." || !isName(schema)) return [];
    const first = tokens[last - 3]?.key === "." ? last - 4 : last - 2;
    return { name: `${postgres.quote(storedWord(schema))}.${postgres.quote(storedWord(token))}`, first, last };
  });
}

/** The names without a schema that stand where a relation could. */
export function bareNamesIn(tokens: readonly Token[]): string[] {
  const isBare = (token: Token, at: number): boolean =>
    isName(token) && precedesRelation(tokens[at - 1]?.key ?? "") && tokens[at + 1]?.key !== ".";
  return tokens.filter(isBare).map(storedWord);
}

/** A string may hold SQL or a name, so its words are taken both as they are and folded. */
function wordsIn(text: string): string[] {
  const quoted = [...text.matchAll(/"((?:[^"]|"")+)"/g)].map(([, name = ""]) => name.replaceAll('""', '"'));
  return [...quoted, ...(text.match(/[\p{L}\p{N}_]+/gu) ?? []).flatMap((word) => [word, word.toLowerCase()])];
}

/** The names and keywords of a piece of SQL. */
export function wordsOf(sql: string): string[] {
  return tokenize(sql, postgres.syntax).filter(isName).map(storedWord);
}

/**
 * The bodies of the users' functions that have one of these names. A volatile one in C may alter a table that
 * it is given by name, as an extension's does, and one in another language may do anything: words stand for their bodies.
 */
function bodiesOf(ask: Ask, names: readonly string[]): Promise<string[]> {
  return texts(
    ask,
    `select case when lanname in ('sql', 'plpgsql') then concat(prosrc, ' ', pg_get_function_sqlbody(p.oid))
       when provolatile <> 'v' then '' when lanname in ('c', 'internal') then 'alter regclass' else 'execute' end
     from pg_proc p join pg_language l on l.oid = prolang
     where proname = any (array[${names.map(postgres.literal)}]::name[]) and pronamespace <> 'pg_catalog'::regnamespace`,
  );
}

/** The words of the functions that are called, and of those that they call. */
async function wordsBehind(ask: Ask, called: readonly string[]): Promise<string[]> {
  const found = new Set<string>();
  for (let names = called; names.length > 0; ) {
    names = [...new Set((await bodiesOf(ask, names)).flatMap(wordsIn))].filter((word) => !found.has(word));
    for (const word of names) found.add(word);
  }
  return [...found];
}

/** The names of the functions that it may call, other than the server's own. A trigger's or a view's is only named. */
function callsOf(sql: string, tokens: readonly Token[], opening: string): string[] {
  const [effect] = effectsOf(sql, postgres.syntax);
  if (effect?.kind === "harmless" || /^create (constraint|trigger|view|function|procedure|policy)/.test(opening))
    return [];
  const called = tokens.filter((token, at) => isName(token) && tokens[at + 1]?.key === "(").map(storedWord);
  return effect && "facts" in effect && effect.facts.foreignFunctions.length === 0 ? [] : called;
}

export async function examine(ask: Ask, sql: string): Promise<Statement> {
  const tokens = tokenize(sql, postgres.syntax);
  const keys = tokens.slice(0, 8).map(({ key }) => key);
  const opening = keys.filter((key) => !MODIFIER.test(key)).join(" ");
  const plain = tokens.filter(isName).map(storedWord);
  const strings = tokens.filter(({ kind }) => kind === "string").flatMap(({ text }) => wordsIn(text));
  const isBlock = opening.startsWith("do ");
  const code = [
    ...(isBlock ? strings : []),
    ...(await wordsBehind(ask, isBlock ? strings : callsOf(sql, tokens, opening))),
  ];
  const hidden = [...plain, ...code].some((word) => RESOLVER.test(word)) ? [...code, ...strings] : code;
  const isDynamic =
    code.includes("execute") || opening.startsWith("execute") || [...plain, ...code].some((word) => CATALOG.test(word));
  const isPlain = ABOUT_ROWS.test(opening) || ABOUT_SESSION.test(opening) || isBlock || opening.startsWith("call ");
  const runsDdl = code.includes("execute") || DDL.some((word) => code.includes(word));
  return {
    ...{ sql, tokens, opening, isDynamic, hiddenWords: new Set(hidden) },
    words: new Set([...plain, ...strings, ...code]),
    mayAttach: runsDdl || !isPlain,
  };
}

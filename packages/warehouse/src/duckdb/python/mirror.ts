// Makes the private database of a Python model look like the warehouse: before each statement, it is given what that names.
import { type Relation, type Schema, WhorlError } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { effectsOf, inspectQuery, lowerAscii, type Name, splitStatements, Tokens, tokenize } from "@whorl/sql";
import type { Ambient, WorkSession } from "../../engine.ts";
import { type Ask, records } from "../../shared/rows.ts";
import { macrosNamed } from "../routines.ts";

const { syntax, quote, key } = duckdb;

/** The lists of the catalog, outside strings and comments. The model's own would hold only what it has named so far. */
const CATALOG =
  /(?<![\w."])((?:system\.)?"?information_schema"?\.(?:\w+|"\w+")|duckdb_(?:tables|views|columns|constraints|indexes)\b(?:\(\s*\))?|show\s+(?:all\s+)?tables(?:\s+from\s+[\w."]+)?)|'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\//gi;
/** These name a table with no `from`. */
const NAMES_TABLE = /^\s*(?:describe|desc|show|summarize|copy)\s+(?:table\s+)?(?!select\b|from\b|with\b|\()/i;
/** These leave nothing of what stood under the name, so they need none of its rows. */
const STARTS_ANEW = /^(?:drop|create or replace) /;
const MAKES_TEMPORARY = /^create (?:or replace )?temp(?:orary)? /;

function schemaStatement({ database, schema }: Schema): string {
  return `create schema if not exists ${quote(database ?? "")}.${quote(schema)}`;
}

function temporaryOf(name: Name): Relation {
  return { database: "temp", schema: "main", identifier: name.at(-1)?.text ?? "" };
}

/** A function or a pragma may take a table's name as text. */
function namesInStrings(sql: string): Name[] {
  const texts = tokenize(sql, syntax).flatMap(({ kind, text }) => (kind === "string" ? text.slice(1, -1) : []));
  return texts.flatMap((text) => inspectQuery(/\bfrom\b/i.test(text) ? text : `from ${text}`, syntax).tables);
}

export class Mirror {
  /** The keys of the relations that have been copied, and the names of the macros. */
  readonly #known = new Set<string>();
  /** The keys of those whose names the model has taken for tables of its own. */
  readonly #own = new Set<string>();

  /** `copy` takes a copy of a query's rows, and gives the query that reads it. `relation` is given for all of a relation. */
  constructor(
    private readonly session: WorkSession,
    private readonly ambient: Ambient,
    private readonly copy: (sql: string, relation?: Relation) => Promise<string>,
  ) {}

  readonly #ask: Ask = (sql) => this.session.query(sql);

  /** The statements that give an empty database the warehouse's databases, schemas and types. */
  async outline(): Promise<string[]> {
    const schemas = await records<"database" | "schema">(
      this.#ask,
      "select database_name as database, schema_name as schema from duckdb_schemas() where database_name not in ('system', 'temp')",
    );
    const types = await records<"database" | "schema" | "identifier">(
      this.#ask,
      "select database_name as database, schema_name as schema, type_name as identifier from duckdb_types() where not internal and database_name not in ('system', 'temp') order by type_oid",
    );
    const databases = new Set(schemas.map(({ database }) => database));
    const statements = [...databases].map((name) => `attach if not exists ':memory:' as ${quote(name)}`);
    statements.push(...schemas.map(schemaStatement));
    for (const name of types.map(duckdb.name))
      statements.push(`create type ${name} as ${(await this.session.describe(`select null::${name}`))[0]?.type}`);
    return statements;
  }

  /** Undefined where the name means none of the warehouse's relations. */
  async #resolve(name: Name): Promise<Relation | undefined> {
    // A temporary table, the model's or a pre-hook's, hides any other of its name.
    const temporary = name.length === 1 || lowerAscii(name[0]?.text ?? "") === "temp" ? [temporaryOf(name)] : [];
    for (const relation of [...temporary, ...this.session.candidates(name, this.ambient)]) {
      if (this.#own.has(key(relation))) return undefined;
      if (this.#known.has(key(relation)) || (await this.session.find(relation))) return relation;
    }
    return undefined;
  }

  async #view(name: Name): Promise<string[]> {
    const relation = await this.#resolve(name);
    if (!relation || this.#known.has(key(relation))) return [];
    const rows = await this.copy(`select * from ${duckdb.name(relation)}`, relation);
    this.#known.add(key(relation));
    if (relation.database === "temp")
      return [`create temp view if not exists ${quote(relation.identifier)} as ${rows}`];
    return [schemaStatement(relation), `create view if not exists ${duckdb.name(relation)} as ${rows}`];
  }

  async #macros(name: Name): Promise<string[]> {
    const called = lowerAscii(name.at(-1)?.text ?? "");
    if (this.#known.has(called)) return [];
    this.#known.add(called);
    const statements: string[] = [];
    for (const { reads, creation } of await macrosNamed(this.#ask, called))
      statements.push(...(await this.#provide(reads)), creation);
    return statements;
  }

  async #provide(statement: string): Promise<string[]> {
    const { tables, foreignFunctions, unknowns } = inspectQuery(statement.replace(NAMES_TABLE, "from "), syntax);
    const isOpaque = /^\s*pragma\b/i.test(statement) || unknowns.some(({ kind }) => kind !== "file");
    const statements: string[] = [];
    for (const name of [...tables, ...(isOpaque ? namesInStrings(statement) : [])])
      statements.push(...(await this.#view(name)));
    for (const name of foreignFunctions) statements.push(...(await this.#macros(name)));
    return statements;
  }

  /** Throws if the statement would change one of the warehouse's relations, since it would only change a copy. */
  async #provideForWrite(statement: string, target: Name): Promise<string[]> {
    const text = new Tokens(statement, syntax).list.map((token) => token.key).join(" ");
    const temporary = key(temporaryOf(target));
    if (MAKES_TEMPORARY.test(text)) {
      // Its query may read the relation that it is about to hide.
      const statements = await this.#provide(statement);
      this.#own.add(temporary);
      return statements;
    }
    if (text.startsWith("drop ") && target.length === 1 && this.#own.delete(temporary)) return [];
    const relation = await this.#resolve(target);
    if (relation && (!STARTS_ANEW.test(text) || this.#known.has(key(relation)))) {
      const message = `A Python model cannot change ${relation.schema}.${relation.identifier} through its session. Return the rows, or use a hook.`;
      throw new WhorlError("READ_ONLY_SESSION", message);
    }
    if (relation) this.#own.add(key(relation));
    return this.#provide(statement);
  }

  /** What the model's database must run first, and what it is then to run in place of `sql`. */
  async prepare(sql: string): Promise<{ readonly first: string[]; readonly sql: string }> {
    const copies = new Map<string, string>();
    for (const [, list] of sql.matchAll(CATALOG)) {
      if (!list) continue;
      const isShow = /^show/i.test(list);
      const rows = await this.copy(`select * from ${isShow ? `(${list})` : list}`);
      copies.set(list, isShow ? rows : `(${rows})`);
    }
    const first: string[] = [];
    for (const statement of splitStatements(
      sql.replace(CATALOG, (text, list) => (list ? "(select 1)" : text)),
      syntax,
    )) {
      const [effect] = effectsOf(statement, syntax);
      const target = effect?.kind === "write" && effect.target;
      first.push(...(await (target ? this.#provideForWrite(statement, target) : this.#provide(statement))));
    }
    return { first, sql: sql.replace(CATALOG, (text) => copies.get(text) ?? text) };
  }
}

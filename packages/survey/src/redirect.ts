// Points SQL at staged rows. It goes by the relation that each name resolves to, and looks inside views.
import { type Relation, type Schema, WhorlError } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import {
  byName,
  effectsOf,
  isOpaqueCall,
  type Name,
  nameText,
  type Replacement,
  replaceRelations,
  trimStatement,
} from "@whorl/sql";
import type { ReadSession } from "@whorl/warehouse";
import { spelled } from "./analysis/findings.ts";
import { footprintOfView, relationsIn } from "./live-views.ts";
import { mentionedIn, readSql } from "./reading.ts";
import type { SurveyScope } from "./scope.ts";
import type { StagedRelation, StagedRelations, StagedRows } from "./staged.ts";

/** The SQL would reach a published relation whose rows are staged, in a way that no other name can change. */
export class CannotRedirect extends WhorlError {
  /** `readsRows` is false where it only looks the relation up in the engine's catalog. */
  constructor(
    what: string,
    table: string,
    readonly readsRows: boolean = true,
  ) {
    super("READS_OLD_TABLE", `${what} would reach the published ${table}, and not its new rows`, {
      hint: "Read it in the query itself, with ref() or {{ this }}.",
    });
  }
}

/** The error, or the one that a template has wrapped in it, if that is of this kind. */
export function asCannotRedirect(error: unknown): CannotRedirect | undefined {
  if (error instanceof CannotRedirect) return error;
  return error instanceof Error ? asCannotRedirect(error.cause) : undefined;
}

/** It remembers what it has looked up, so make a new one once more is staged. */
export class Redirect {
  /** By the key of a view or the name of a function, a staged relation that it reads. */
  readonly #behind = new Map<string, StagedRelation | undefined>();

  constructor(
    private readonly scope: SurveyScope,
    private readonly session: ReadSession,
    private readonly staged: StagedRelations,
  ) {}

  /** For text that cannot be followed: a staged relation whose name it holds. */
  #mentionedIn(text: string): StagedRelation | undefined {
    const isMentioned = mentionedIn(text);
    return [...this.staged.values()].find(({ relation }) => isMentioned(relation));
  }

  async #once(key: string, find: () => Promise<StagedRelation | undefined>): Promise<StagedRelation | undefined> {
    if (!this.#behind.has(key)) this.#behind.set(key, undefined).set(key, await find());
    return this.#behind.get(key);
  }

  async #behindRelation(relation: Relation): Promise<StagedRelation | undefined> {
    const key = this.scope.context.engine.dialect.key(relation);
    return (
      this.staged.get(key) ??
      this.#once(key, async () => {
        const footprint = await footprintOfView(this.scope, this.session, relation);
        return footprint && this.#behindSql(footprint, relation);
      })
    );
  }

  #behindFunction(name: Name): Promise<StagedRelation | undefined> {
    return this.#once(`${nameText(name)}()`, async () => {
      for (const { sql, pure, definition } of await this.session.routines(name)) {
        const body = sql === undefined ? undefined : readSql(this.scope.context, sql).footprint;
        const found = body ? await this.#behindSql(body) : !pure && this.#mentionedIn(definition);
        if (found) return found;
      }
      return undefined;
    });
  }

  async #behindSql(footprint: Footprint, within?: Schema): Promise<StagedRelation | undefined> {
    let found: StagedRelation | undefined;
    for (const relation of await relationsIn(this.scope, this.session, footprint, within))
      found ??= await this.#behindRelation(relation);
    for (const name of footprint.foreignFunctions) found ??= await this.#behindFunction(name);
    return found;
  }

  /** One of the staged relations that the SQL reads through a view or a function. */
  async hiddenIn(sql: string): Promise<StagedRelation | undefined> {
    const { context, versions } = this.scope;
    const { footprint } = readSql(context, sql);
    const tables: Name[] = [];
    for (const name of footprint.tables) {
      const relation = await versions.resolve(this.session, name);
      if (relation && !this.staged.has(context.engine.dialect.key(relation))) tables.push(name);
    }
    return this.#behindSql({ ...footprint, tables });
  }

  /** What to read in place of a relation that is staged, or is a view of one that is. */
  async rowsOf(relation: Relation): Promise<StagedRows | undefined> {
    const staged = this.staged.get(this.scope.context.engine.dialect.key(relation));
    if (staged || !(await this.#behindRelation(relation))) return staged?.rows;
    return { query: await this.sql(await this.session.viewDefinition(relation), relation) };
  }

  /** What follows `from` to give these rows, less an alias. */
  from(rows: StagedRows): string {
    const { name, syntax } = this.scope.context.engine.dialect;
    return "table" in rows ? name(rows.table) : `(\n${trimStatement(rows.query, syntax)}\n)`;
  }

  async #refuseHiddenReads(sql: string, { foreignFunctions, unknowns }: Footprint): Promise<void> {
    const refuse = (what: string, found: StagedRelation | undefined, readsRows?: boolean): void => {
      if (found) throw new CannotRedirect(what, found.relation.identifier, readsRows);
    };
    // SQL that cannot be followed may be given a table's name in a string.
    const inStrings = (): StagedRelation | undefined => this.#mentionedIn((sql.match(/'[^']*'/g) ?? []).join(" "));
    for (const name of foreignFunctions) {
      const mayRead = (await this.session.routines(name)).some(({ sql: body, pure }) => body !== undefined || !pure);
      refuse(
        `The function ${nameText(name)}()`,
        (await this.#behindFunction(name)) ?? (mayRead ? inStrings() : undefined),
      );
    }
    const opaque = unknowns.find((each) => each.kind === "catalog" || isOpaqueCall(each));
    if (opaque) refuse(opaque.text, inStrings(), opaque.kind !== "catalog");
  }

  /** A statement that writes a staged relation, or makes a view of one, would do so to a work table. */
  async refuseWrites(statement: string): Promise<void> {
    const { context, versions } = this.scope;
    const [effect] = effectsOf(statement, context.engine.dialect.syntax);
    let found = effect?.kind === "unknown" ? this.#mentionedIn(statement) : undefined;
    if (effect?.kind === "write") {
      const target = await versions.resolve(this.session, effect.target);
      found = target && this.staged.get(context.engine.dialect.key(target));
      if (/^\s*create\s+(or\s+replace\s+)?(materialized\s+)?view\b/i.test(statement))
        found ??= await this.#behindSql(effect.facts);
    }
    if (found) throw new CannotRedirect("A statement of a hook or a template", found.relation.identifier);
  }

  /** `view` is the one whose definition the SQL is. Its other names are then written in full, since it moves. */
  async sql(sql: string, view?: Relation): Promise<string> {
    const { context, versions } = this.scope;
    const { syntax, key } = context.engine.dialect;
    const { footprint } = readSql(context, sql);
    await this.#refuseHiddenReads(sql, footprint);
    const byRelation = new Map<string, Replacement>();
    const names: { rendered: string; key: string }[] = [];
    for (const name of footprint.tables) {
      const relation = await versions.resolve(this.session, name, view);
      const rows = relation && ((await this.rowsOf(relation)) ?? (view && { table: relation }));
      if (!relation || !rows) continue;
      byRelation.set(key(relation), { by: this.from(rows), alias: spelled(context, name.slice(-1)) });
      names.push({ rendered: spelled(context, name), key: key(relation) });
    }
    if (names.length === 0) return sql;
    const asTable = byName(syntax, names);
    return replaceRelations(sql, syntax, (name) => {
      const known = asTable(name)?.key;
      // A column may be qualified by another of the relation's names than `from` gives.
      const keys = known ? [known] : this.session.candidates(name, this.scope.ambient, view).map(key);
      return keys.map((each) => byRelation.get(each)).find(Boolean);
    });
  }
}

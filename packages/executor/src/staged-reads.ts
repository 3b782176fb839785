// One session's reads while some relations are staged: whatever it is sent reads their new rows.
import { type Column, type ListedRelation, type Relation, type Schema, unlessRefused } from "@whorl/core";
import { Redirect, type StagedRelations, type Survey } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";

/** A session that passes each call on to the one that `current` gives, but for the methods in `own`. */
export function forwarding(current: () => Session, own: Partial<Session> = {}): Session {
  return new Proxy(own, {
    get(_own, name): unknown {
      const session = current();
      const member: unknown = Reflect.get(own, name) ?? Reflect.get(session, name);
      return typeof member === "function" && name !== "onStatement" ? member.bind(session) : member;
    },
    set: (_own, name, value) => Reflect.set(current(), name, value),
  }) as Session;
}

export class StagedReads {
  /** Undefined while the session reads every relation under its own name. */
  staged: StagedRelations | undefined;
  readonly #redirecting: Session;

  constructor(
    private readonly survey: Survey,
    private readonly plain: Session,
  ) {
    this.#redirecting = forwarding(() => plain, {
      query: async (sql) => plain.query(await this.sql(sql)),
      run: async (sql) => plain.run(await this.sql(sql)),
      describe: async (sql) => plain.describe(await this.sql(sql)),
      queryCost: async (sql) => unlessRefused(this.sql(sql).then((redirected) => plain.queryCost?.(redirected))),
      create: async (table, content, existing) =>
        plain.create(table, { ...content, sql: await this.sql(content.sql) }, existing),
      columns: (relation) => this.#columns(relation),
      find: async (relation) => this.#listed(relation) ?? plain.find(relation),
      relations: (schema) => this.#relations(schema),
    });
  }

  get session(): Session {
    return this.staged?.size ? this.#redirecting : this.plain;
  }

  get redirect(): Redirect | undefined {
    return this.staged?.size ? new Redirect(this.survey, this.plain, this.staged) : undefined;
  }

  async sql(sql: string): Promise<string> {
    return this.redirect?.sql(sql) ?? sql;
  }

  async #columns(relation: Relation): Promise<readonly Column[]> {
    const rows = await this.redirect?.rowsOf(relation);
    if (!rows) return this.plain.columns(relation);
    return "table" in rows ? this.plain.columns(rows.table) : this.plain.describe(rows.query);
  }

  #listed(relation: Relation): ListedRelation | undefined {
    const staged = this.staged?.get(this.survey.context.engine.dialect.key(relation));
    return staged && { relation: staged.relation, kind: staged.kind };
  }

  async #relations(schema: Schema): Promise<ListedRelation[]> {
    const { schemaKey } = this.survey.context.engine.dialect;
    const published = (await this.plain.relations(schema)).filter(({ relation }) => !this.#listed(relation));
    const staged = [...(this.staged?.values() ?? [])].filter(
      ({ relation }) => schemaKey(relation) === schemaKey(schema),
    );
    return [...published, ...staged]
      .map(({ relation, kind }) => ({ relation, kind }))
      .sort((a, b) => (a.relation.identifier < b.relation.identifier ? -1 : 1));
  }
}

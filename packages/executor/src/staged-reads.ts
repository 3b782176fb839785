// One session's reads while some relations are staged: whatever it is sent reads their new rows.
import type { Column, ListedRelation, Relation, Schema } from "@whorl/core";
import { Redirect, redirected, type StagedRelations, type Survey } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";

export class StagedReads {
  /** Undefined while the session reads every relation under its own name. */
  staged: StagedRelations | undefined;
  readonly #redirecting: Session;

  constructor(
    private readonly survey: Survey,
    private readonly plain: Session,
  ) {
    this.#redirecting = redirected(plain, (sql) => this.sql(sql), {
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

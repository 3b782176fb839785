import type { Hash, Relation, RelationKind } from "@whorl/core";
import { duckdb } from "@whorl/dialects";
import { type Ask, texts } from "../shared/rows.ts";
import { commentedViewStamp, isRelation, isUsersComment, markStamp, newMark } from "./catalog.ts";

export class Marks {
  /** The `comment on` statements since the session was lent. */
  #comments = "";

  /** `commented` has the keys of the relations that the catalog listed with a user's comment. */
  constructor(
    private readonly ask: Ask,
    private readonly commented: ReadonlySet<string>,
    private readonly hash: Hash,
  ) {}

  note(sql: string): void {
    if (/^comment\s+on\s+(table|view)/i.test(sql)) this.#comments += sql.toLowerCase();
  }

  forget(): void {
    this.#comments = "";
  }

  async stamp(relation: Relation, kind: RelationKind, columns: number, declaresComment: boolean): Promise<string> {
    if (await this.#hasComment(relation, kind, declaresComment))
      return kind === "table" ? markStamp("", columns) : commentedViewStamp(this.ask, relation, this.hash);
    const mark = newMark();
    await this.ask(`comment on ${kind} ${duckdb.name(relation)} is '${mark}'`);
    return markStamp(mark, columns);
  }

  /** The catalog is asked only where there is reason to think so. */
  async #hasComment(relation: Relation, kind: RelationKind, declared: boolean): Promise<boolean> {
    const named = this.#comments.includes(relation.identifier.toLowerCase());
    if (!declared && !named && !this.commented.has(duckdb.key(relation))) return false;
    const sql = `select comment from duckdb_${kind}s() where ${isRelation(relation, `${kind}_name`)}`;
    return (await texts(this.ask, sql)).some(isUsersComment);
  }
}

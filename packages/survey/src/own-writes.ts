// Notices a template that writes its node's own relation as it renders, as `run_query("delete from " ~ this)` does.
import type { QueryPort, Relation } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { type Effect, effectsOf, type Name } from "@whorl/sql";

export class OwnWrites {
  /** A statement that cannot be followed counts too. */
  mayHaveWritten = false;
  readonly port: QueryPort | undefined;

  constructor(
    relation: Relation,
    dialect: Dialect,
    resolve: (name: Name) => readonly Relation[],
    port: QueryPort | undefined,
  ) {
    const isOwn = (effect: Effect): boolean =>
      effect.kind === "unknown" ||
      (effect.kind === "write" && resolve(effect.target).some((each) => dialect.key(each) === dialect.key(relation)));
    this.port = port && {
      ...port,
      query: (sql) => {
        this.mayHaveWritten ||= effectsOf(sql, dialect.syntax).some(isOwn);
        return port.query(sql);
      },
    };
  }
}

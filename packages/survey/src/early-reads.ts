// Notes the nodes that a template asks the warehouse about while this build has yet to write them.
import type { QueryPort, Relation } from "@whorl/core";
import { effectsOf } from "@whorl/sql";
import type { ReadSession } from "@whorl/warehouse";
import type { SurveyScope } from "./scope.ts";

export class EarlyReads {
  /** Their ids. */
  readonly pending = new Set<string>();
  /** Whether the template has sent anything that a second render would do twice. */
  wrote = false;
  readonly port: QueryPort;

  constructor({ relationIndex, context, ambient }: SurveyScope, session: ReadSession, port: QueryPort) {
    const { dialect } = context.engine;
    const note = (relation: Relation): Relation => {
      const owner = relationIndex.owner(dialect.key(relation));
      if (owner && relationIndex.isPending(owner.unique_id)) this.pending.add(owner.unique_id);
      return relation;
    };
    const inspect = (sql: string): string => {
      for (const effect of effectsOf(sql, dialect.syntax)) {
        this.wrote ||= effect.kind === "write" || effect.kind === "unknown";
        const names = effect.kind === "read" || effect.kind === "write" ? effect.facts.tables : [];
        for (const name of names) session.candidates(name, ambient).forEach(note);
      }
      return sql;
    };
    this.port = {
      ...port,
      query: (sql) => port.query(inspect(sql)),
      describe: (sql) => port.describe(inspect(sql)),
      columns: (relation) => port.columns(note(relation)),
      find: (relation) => port.find(note(relation)),
    };
  }
}

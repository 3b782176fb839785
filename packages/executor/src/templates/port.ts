// What a node's templates query through.
import type { Node, QueryPort, ResultSet } from "@whorl/core";
import type { Survey } from "@whorl/survey";
import type { StagedReads } from "../staged-reads.ts";

interface Connection {
  readonly id: number;
  readonly survey: Survey;
  readonly reads: StagedReads;
  readonly watcher: Pick<QueryPort, "grantAndComment"> & { query(node: Node, sql: string): Promise<ResultSet> };
}

/** `current` is asked at each call, since a node may be staged by one worker and published by another. */
export function portOf(node: Node, current: () => Connection): QueryPort {
  return {
    ...(node.resource_type !== "operation" && { worker: () => current().id }),
    query: (sql) => current().watcher.query(node, sql),
    grantAndComment: (relation, kind, wanted) => current().watcher.grantAndComment(relation, kind, wanted),
    columns: (relation) => current().reads.session.columns(relation),
    describe: (sql) => current().reads.session.describe(sql),
    find: (relation) => current().reads.session.find(relation),
    relations: (schema) => current().reads.session.relations(schema),
    schemas: (database) => current().reads.session.schemas(database),
    relationsNamed: (name) => current().reads.session.candidates(name, current().survey.ambient),
  };
}

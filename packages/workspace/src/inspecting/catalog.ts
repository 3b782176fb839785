// Asks the warehouse for the columns and comments of each node's relation, a schema at a time.
import {
  type AuditNode,
  type DataNode,
  ifRefused,
  isEphemeral,
  relationOf,
  type Schema,
  type TableInfo,
} from "@whorl/core";
import type { Workspace } from "../workspace.ts";

export interface CatalogContents {
  /** By unique id. A node that has not been built has none. */
  readonly tables: ReadonlyMap<string, TableInfo>;
  readonly errors: readonly string[];
}

export async function readCatalog(ws: Workspace, nodes: readonly (DataNode | AuditNode)[]): Promise<CatalogContents> {
  const { dialect } = await ws.engine({ readOnly: true });
  const placed = nodes.filter((node) => !isEphemeral(node)).map((node) => ({ node, relation: relationOf(node) }));
  const schemas = new Map<string, Schema>(placed.map(({ relation }) => [dialect.schemaKey(relation), relation]));
  const wanted = new Set(placed.map(({ relation }) => dialect.key(relation)));
  const found = new Map<string, TableInfo>();
  const errors: string[] = [];

  /** What cannot be read, such as a view of a table that is gone, costs only its own entry. */
  async function attempt(what: string, read: () => Promise<void>): Promise<void> {
    await read().catch(ifRefused(({ message }) => errors.push(`${what} cannot be read: ${message}`)));
  }

  await ws.warehouse.withSession(async (session) => {
    for (const schema of schemas.values()) {
      await attempt(`The schema ${schema.schema}`, async () => {
        if (session.tables) {
          for (const table of await session.tables(schema)) found.set(dialect.key(table.relation), table);
          return;
        }
        for (const { relation, kind } of await session.relations(schema)) {
          if (!wanted.has(dialect.key(relation))) continue;
          await attempt(dialect.name(relation), async () => {
            found.set(dialect.key(relation), { relation, kind, columns: await session.columns(relation) });
          });
        }
      });
    }
  });
  const tables = placed.flatMap(({ node, relation }): [string, TableInfo][] => {
    const table = found.get(dialect.key(relation));
    return table ? [[node.unique_id, table]] : [];
  });
  return { tables: new Map(tables), errors };
}

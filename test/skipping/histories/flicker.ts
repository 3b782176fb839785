// A source that changes just before a query reads it, and changes back just after. Only a server lets that happen.
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "../../support/project.ts";
import type { Deed } from "./changes.ts";
import type { Warehouse } from "./warehouse.ts";

export type Flicker = readonly [there: Deed, back: Deed];

export const FLICKERS: Flicker[] = [
  [{ sql: ["insert into @feed (id, v) values (9, 1)"] }, { sql: ["delete from @feed where id = 9"] }],
  [{ sql: ["update @feed set v = v + 1"] }, { sql: ["update @feed set v = v - 1"] }],
];

/** It happens around the first table that `work` makes from the source `feed`. Gives whether there was one. */
export async function withFlicker(warehouse: Warehouse, [there, back]: Flicker, work: () => Promise<unknown>) {
  const { prototype } = createRequire(join(root, "dist/whorl.cjs"))("pg").Client;
  const { query } = prototype;
  const readsFeed = new RegExp(`create (unlogged )?table [^;]* as\\b[^;]*"${warehouse.schema}"\\."feed"`);
  let hasHappened = false;
  prototype.query = function (statement, ...rest) {
    if (hasHappened || !readsFeed.test(statement.text ?? "")) return query.call(this, statement, ...rest);
    hasHappened = true;
    return warehouse
      .apply(there)
      .then(() => query.call(this, statement, ...rest))
      .finally(() => warehouse.apply(back));
  };
  await work().finally(() => Object.assign(prototype, { query }));
  return hasHappened;
}

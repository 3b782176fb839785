// Views that would still show old rows, because what they read is not yet live, and short-lived views that show the new.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { tokenize } from "@whorl/sql";
import { texts } from "../../shared/rows.ts";
import { RELATION } from "../attachments/listing.ts";
import type { Connection } from "../connection.ts";
import { besides, localName } from "../names.ts";
import { isName, mentionsIn, storedWord } from "../statement.ts";
import { USES } from "./dependents.ts";
import { queryOfView, redirect } from "./redirect.ts";

export interface StaleView {
  readonly oid: string;
  readonly relation: Relation;
  /** Whether a copy of it would give the same rows: it is ours, and not materialized. */
  readonly canBeCopied: boolean;
  /** The oids of the waiting relations that it shows, itself among them if it is one. */
  readonly shows: readonly string[];
}

/** The views with one of these names that show one of the relations `waiting`. */
export async function staleViews(
  connection: Connection,
  names: Iterable<string>,
  waiting: readonly string[],
): Promise<StaleView[]> {
  const rows = await texts(
    connection.ask,
    `with recursive beneath (top, oid) as (
       select oid, oid from pg_class where relkind in ('v', 'm') and relname = any (array[${[...names].map(postgres.literal)}]::name[])
       union select top, d.refobjid from beneath, ${USES} where r.ev_class = beneath.oid
     )
     select json_build_object('oid', c.oid, 'relation', ${RELATION}, 'shows', shows,
       'canBeCopied', relkind = 'v' and pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'create'))::text
     from (select top, array_agg(oid) as shows from beneath where oid = any ('{${waiting}}'::oid[]) group by top) as stale
     join pg_class c on c.oid = top`,
  );
  return rows.map((json) => JSON.parse(json));
}

/** Makes the stand-ins for one statement. */
export class StandIns {
  /** By `localName`, what to read in place of each relation. */
  readonly #others: Map<string, Relation>;
  readonly #made: Relation[] = [];

  /** `queries` has, by oid, the new query of each view that is waiting for one. */
  constructor(
    private readonly connection: Connection,
    stagings: ReadonlyMap<string, Relation>,
    private readonly waiting: readonly string[],
    private readonly queries: ReadonlyMap<string, string>,
  ) {
    this.#others = new Map(stagings);
  }

  /** Undefined where it reads a view that cannot have a stand-in. */
  async redirect(written: string): Promise<string | undefined> {
    const { connection } = this;
    const sql = redirect(written, this.#others);
    const tokens = tokenize(sql, postgres.syntax);
    const names = new Set(mentionsIn(tokens).map(({ name }) => name));
    for (const view of await staleViews(connection, new Set(tokens.filter(isName).map(storedWord)), this.waiting)) {
      const name = localName(view.relation);
      if (!names.has(name) || this.#others.has(name)) continue;
      if (!view.canBeCopied) return undefined;
      const query = await this.redirect(this.queries.get(view.oid) ?? (await queryOfView(connection, view.oid)));
      if (query === undefined) return undefined;
      const standIn = besides(view.relation);
      await connection.send(`create view ${localName(standIn)} as ${query}`);
      this.#made.push(standIn);
      this.#others.set(name, standIn);
    }
    return redirect(sql, this.#others);
  }

  async drop(): Promise<void> {
    if (this.#made.length > 0) await this.connection.send(`drop view ${this.#made.map(localName).join(", ")}`);
  }
}

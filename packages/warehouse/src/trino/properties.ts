// Chooses a statement's session properties. Those that a hook or the profile sets for a model must not harm whorl's own tables.
import { trino } from "@whorl/dialects";
import { Client, type Properties } from "./client.ts";
import type { Cluster } from "./cluster.ts";
import type { Transport } from "./transport.ts";

/** Under OVERWRITE, an insert into a Hive table replaces the partitions that it writes, or all of a table that has none. */
const INSERT_BEHAVIOR = "insert_existing_partitions_behavior";
const NAME = String.raw`(?:"(?:[^"]|"")*"|\w+)`;
const FILLS_OWN_TABLE = new RegExp(String.raw`^insert into (?:(${NAME})\.)?${NAME}\."?_whorl_`);
const USES_STATE = /^(select|insert|delete|create)\b.*?\."?_whorl_(fingerprints|windows)\b/s;

/** One for all of a build's sessions. */
export class PropertyChooser {
  /** By catalog: what an insert does where the client sets nothing. */
  readonly #usual = new Map<string, string>();

  constructor(
    private readonly transport: Transport,
    private readonly cluster: Cluster,
  ) {}

  async #usualBehavior(catalog: string): Promise<string> {
    if (this.cluster.isIceberg(catalog)) return "APPEND";
    const known = this.#usual.get(catalog);
    if (known) return known;
    const name = `${catalog}.${INSERT_BEHAVIOR}`;
    const sql = `show session like ${trino.literal(name)}`;
    const { rows } = await new Client(this.transport).send(sql, true, { properties: new Map() });
    const behavior = String(rows.find(([each]) => each === name)?.[1] ?? "APPEND");
    this.#usual.set(catalog, behavior);
    return behavior;
  }

  async overwrites(catalog: string, session: Properties): Promise<boolean> {
    const name = catalog.toLowerCase();
    const behavior = session.get(`${name}.${INSERT_BEHAVIOR}`) ?? (await this.#usualBehavior(name));
    return behavior.toUpperCase() === "OVERWRITE";
  }

  /** APPEND is named only where it is not the catalog's own choice, since not every user may set a catalog's property. */
  async appending(catalog: string, session: Properties): Promise<Properties> {
    const name = catalog.toLowerCase();
    const properties = new Map(session);
    properties.delete(`${name}.${INSERT_BEHAVIOR}`);
    if ((await this.#usualBehavior(name)) !== "APPEND") properties.set(`${name}.${INSERT_BEHAVIOR}`, "APPEND");
    return properties;
  }

  /** Records are read and written as the profile says, whatever a hook has set. An insert into any table of whorl's only adds rows. */
  async forStatement(sql: string, session: Properties): Promise<Properties> {
    const { profile } = this.transport;
    const properties = USES_STATE.test(sql) ? profile.properties : session;
    const insert = FILLS_OWN_TABLE.exec(sql);
    return insert ? this.appending(insert[1] ? trino.unquote(insert[1]) : profile.catalog, properties) : properties;
  }
}

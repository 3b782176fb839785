// Chooses a statement's session properties. Those that a hook or the profile sets for a model must not harm whorl's own tables.
import { trino } from "@whorl/dialects";
import { Client, type Properties } from "./client.ts";
import type { Cluster } from "./cluster.ts";
import type { Transport } from "./transport.ts";

/** Under OVERWRITE, an insert into a Hive table replaces the partitions that it writes, or all of a table that has none. */
const INSERT_BEHAVIOR = "insert_existing_partitions_behavior";
const DIGITS: Readonly<Record<string, number>> = { MILLISECONDS: 3, MICROSECONDS: 6, NANOSECONDS: 9 };
const NAME = String.raw`(?:"(?:[^"]|"")*"|\w+)`;
const FILLS_OWN_TABLE = new RegExp(String.raw`^insert into (?:(${NAME})\.)?${NAME}\."?_whorl_`);
const USES_STATE = /^(select|insert|delete|create)\b.*?\."?_whorl_(fingerprints|windows|history|undo_\w+)\b/s;

/** One for all of a build's sessions. */
export class PropertyChooser {
  /** By its full name: each property's value where the client sets nothing. */
  readonly #usual = new Map<string, string | undefined>();

  constructor(
    private readonly transport: Transport,
    private readonly cluster: Cluster,
  ) {}

  /** Undefined where the catalog has no such property. Iceberg has none that matters here. */
  async #valueOf(catalog: string, property: string, session?: Properties): Promise<string | undefined> {
    if (this.cluster.isIceberg(catalog)) return undefined;
    const name = `${catalog.toLowerCase()}.${property}`;
    if (!session?.has(name) && !this.#usual.has(name)) {
      const sql = `show session like ${trino.literal(name)}`;
      const { rows } = await new Client(this.transport).send(sql, true, { properties: new Map() });
      this.#usual.set(name, rows.find(([each]) => each === name)?.[1]?.toString());
    }
    return (session?.get(name) ?? this.#usual.get(name))?.toUpperCase();
  }

  async overwrites(catalog: string, session: Properties): Promise<boolean> {
    return (await this.#valueOf(catalog, INSERT_BEHAVIOR, session)) === "OVERWRITE";
  }

  /** The one precision of timestamp that a Hive catalog takes. */
  async timestampDigits(catalog: string, session: Properties): Promise<number | undefined> {
    return DIGITS[(await this.#valueOf(catalog, "timestamp_precision", session)) ?? ""];
  }

  /** APPEND is named only where it is not the catalog's own choice, since not every user may set a catalog's property. */
  async appending(catalog: string, session: Properties): Promise<Properties> {
    const name = `${catalog.toLowerCase()}.${INSERT_BEHAVIOR}`;
    const properties = new Map(session);
    properties.delete(name);
    if (((await this.#valueOf(catalog, INSERT_BEHAVIOR)) ?? "APPEND") !== "APPEND") properties.set(name, "APPEND");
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

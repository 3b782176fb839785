// What does not change while a build runs: the cluster's catalogs and functions.
import { trino } from "@whorl/dialects";
import type { Routine } from "../engine.ts";
import { type Ask, records } from "../shared/rows.ts";

export class Cluster {
  /** By catalog. */
  readonly #connectors: ReadonlyMap<string, string>;
  readonly #functions = new Map<string, readonly Routine[]>();

  private constructor(connectors: ReadonlyMap<string, string>) {
    this.#connectors = connectors;
  }

  static async read(ask: Ask): Promise<Cluster> {
    const rows = await records<"catalog_name" | "connector_name">(
      ask,
      "select catalog_name, connector_name from system.metadata.catalogs",
    );
    return new Cluster(new Map(rows.map((row) => [row.catalog_name, row.connector_name])));
  }

  get catalogs(): string[] {
    return [...this.#connectors.keys()].sort();
  }

  has(catalog: string): boolean {
    return this.#connectors.has(catalog.toLowerCase());
  }

  isIceberg(catalog: string): boolean {
    return this.#connectors.get(catalog.toLowerCase()) === "iceberg";
  }

  /** Those that need no catalog to name them. Trino calls the clock deterministic, since it stands still within a query. */
  async functions(ask: Ask, name: string): Promise<readonly Routine[]> {
    const known = this.#functions.get(name);
    if (known) return known;
    const rows = await records<"Function" | "Argument Types" | "Deterministic">(
      ask,
      `show functions like ${trino.literal(name)}`,
    );
    const routines = rows
      .filter((row) => row.Function === name)
      .map((row) => ({
        definition: `${name}(${row["Argument Types"]})`,
        pure: row.Deterministic === "true" && !/^(now$|current_)/.test(name),
      }));
    this.#functions.set(name, routines);
    return routines;
  }
}

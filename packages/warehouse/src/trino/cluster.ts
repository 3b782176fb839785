// What a build's sessions share: the cluster's catalogs and functions, and what they have seen of its tables.
import type { Column } from "@whorl/core";
import type { Routine } from "../engine.ts";
import { type Ask, records } from "../shared/rows.ts";
import { StaleViews } from "./stale-views.ts";

export class Cluster {
  /** Each table's columns when it was last listed, by its key. They may have changed since. */
  readonly listedColumns = new Map<string, readonly Column[]>();
  /** The keys of the tables that had few enough rows to hash when they were last made or counted. */
  readonly smallTables = new Set<string>();
  /** Unique to this build. */
  readonly id = crypto.randomUUID();
  readonly staleViews = new StaleViews();
  /** By catalog. */
  readonly #connectors: ReadonlyMap<string, string>;
  /** Listing them takes seconds, however few are asked for. */
  #functions: Promise<Record<"Function" | "Argument Types" | "Deterministic", string>[]> | undefined;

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
    this.#functions ??= records(ask, "show functions");
    const all = await this.#functions.catch((error: unknown) => {
      this.#functions = undefined;
      throw error;
    });
    return all
      .filter((row) => row.Function === name)
      .map((row) => ({
        definition: `${name}(${row["Argument Types"]})`,
        pure: row.Deterministic === "true" && !/^(now$|current_)/.test(name),
      }));
  }
}

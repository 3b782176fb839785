// How a flag is declared. The parser, the help text and the variables all follow from this.

export interface Flag {
  /** A `list` takes several values, and may be repeated. A `boolean` can always be negated with `--no-`. */
  readonly type: "boolean" | "string" | "list" | "integer";
  /** A flag without one is accepted, but left out of `--help`. */
  readonly describe?: string;
  /** The heading that `--help` lists it under, where that is not "Options". */
  readonly heading?: string;
  readonly aliases?: readonly string[];
  /** Variables that stand in for the flag; the first that is set counts. */
  readonly env?: readonly string[];
  readonly choices?: readonly string[];
  /** Flags that would have no effect beside this one, so that typing both is refused. */
  readonly conflicts?: readonly string[];
  /** The least value of an `integer`. */
  readonly min?: number;
  /** For a `boolean` that is on by default: help shows it as `--no-NAME`. */
  readonly negative?: boolean;
}

/** By name, without dashes in front. */
export type Flags = Readonly<Record<string, Flag>>;

/** The two names that dbt 1.11 reads a setting from. */
export function dbtEnv(name: string): string[] {
  return [`DBT_ENGINE_${name}`, `DBT_${name}`];
}

export function headed(heading: string, flags: Flags): Flags {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { ...flag, heading }]));
}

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

interface ValueTypes<Text> {
  readonly boolean: boolean;
  readonly integer: number;
  readonly string: Text;
  readonly list: readonly Text[];
}
type ValueOf<F extends Flag> = ValueTypes<F extends { choices: readonly (infer Text)[] } ? Text : string>[F["type"]];
type CamelCase<Name> = Name extends `${infer A}-${infer B}` ? `${A}${Capitalize<CamelCase<B>>}` : Name;

/** What was given for these flags: `fullRefresh` is `--full-refresh`. */
export type Values<F extends Flags> = { readonly [Name in keyof F as CamelCase<Name>]?: ValueOf<F[Name]> };

export function camelCase(name: string): string {
  return name.replace(/-(.)/g, (_dash, letter: string) => letter.toUpperCase());
}

/** The two variables that dbt reads a flag from. */
export function dbtEnv(name: string): string[] {
  return [`DBT_ENGINE_${name}`, `DBT_${name}`];
}

function withEach<F extends Flags>(flags: F, more: (name: string) => Partial<Flag>): F {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { ...more(name), ...flag }])) as F;
}

/** Gives each flag the variables of its name: DBT_LOG_PATH for `--log-path`. */
export function withDbtEnv<const F extends Flags>(flags: F): F {
  return withEach(flags, (name) => ({ env: dbtEnv(name.replaceAll("-", "_").toUpperCase()) }));
}

export function headed<const F extends Flags>(heading: string, flags: F): F {
  return withEach(flags, () => ({ heading }));
}

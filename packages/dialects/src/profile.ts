// The names in a profile's output, as each engine's dbt adapter derives them.

/** A mapping of profiles.yml. Its errors name the line. */
export interface ProfileEntry {
  text(key: string): string | undefined;
  required(key: string): string;
  children(key: string): ProfileEntry[];
  fail(key: string, message: string, hint?: string): never;
}

export interface ProfileRules {
  /** The adapter's other word for `database`, which it accepts in config and in sources too. */
  readonly databaseAlias: string | undefined;
  readonly database: (output: ProfileEntry) => string | null;
  /** Undefined where the profile must give one. */
  readonly defaultSchema: string | undefined;
  /** How to recognise a database, where that is a file: by its extension, or by its first 16 bytes as Latin-1. */
  readonly file: { readonly extensions: readonly string[]; readonly header: RegExp } | undefined;
}

/** Under any adapter's word for it. */
export function givenDatabase(output: ProfileEntry): string | null {
  return output.text("database") ?? output.text("dbname") ?? output.text("catalog") ?? output.text("project") ?? null;
}

/** For a server, whose profile must name a database and a schema. */
export function serverProfile(databaseAlias: string): ProfileRules {
  const database = (output: ProfileEntry): string => output.text("database") ?? output.required(databaseAlias);
  return { databaseAlias, database, defaultSchema: undefined, file: undefined };
}

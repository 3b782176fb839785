// What a command takes from its process. It is passed down, so that nothing reads a global and tests run in-process.

export type Environment = Readonly<Record<string, string | undefined>>;

/** A terminal says how many `columns` it has. */
export type Output = NodeJS.WritableStream & { readonly isTTY?: boolean; readonly columns?: number };

export interface Host {
  readonly cwd: string;
  readonly env: Environment;
  /** `env` as it was before `.env` was added, for a command that reads that file again. */
  readonly shellEnv?: Environment;
  /** Sets variables for the libraries that read the process's own, as a driver does for its credentials. */
  readonly exportEnv?: (env: Environment) => void;
  readonly stdout: Output;
  readonly stderr: Output;
  /** Gives what the user types. Absent unless standard input and standard error are both a terminal. */
  readonly terminal?: () => NodeJS.ReadableStream;
  /** The program and first arguments that start whorl again, for child processes. */
  readonly self: readonly string[];
  /** Aborts on Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
}

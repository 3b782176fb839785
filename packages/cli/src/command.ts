// What a command is. Each has a module in commands/, and a line in commands/index.ts.
import type { Host } from "@whorl/core";
import type { Args } from "./flags/args.ts";
import type { Flags } from "./flags/flag.ts";
import type { Printer } from "./output/printer.ts";

export interface Context {
  /** The command's name, never an alias. */
  readonly command: string;
  readonly args: Args;
  readonly host: Host;
  readonly printer: Printer;
}

export interface Command {
  /** One word, or a group and a word: `source freshness`. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** In yargs' notation: `<macro> [rest..]`. Their values are read from `args` by name, as flags are. */
  readonly positionals?: string;
  readonly describe: string;
  /** Besides the global flags. */
  readonly options: Flags;
  /** The global flags that it takes, where that is not all of them. The others are refused. */
  readonly globals?: Flags;
  /** Gives the exit code; a thrown `WhorlError` is printed and exits 2. It imports what it needs lazily. */
  run(context: Context): Promise<number>;
}

// What a command is. Each has a module in commands/, and a line in commands/index.ts.
import type { Host } from "@whorl/core";
import type { Call } from "@whorl/workspace";
import type { Args } from "./flags/args.ts";
import type { Flags, Values } from "./flags/flag.ts";
import type { FlagTables } from "./flags/global.ts";
import type { Printer } from "./output/printer.ts";

export interface Context<Own = unknown> {
  /** The command's name, never an alias. */
  readonly command: string;
  readonly args: Args & Own;
  /** The names of the flags that were on the command line, and so did not come from a variable. */
  readonly typed: readonly string[];
  /** For the workspace: the flags as its options, and the printer as its listener. */
  readonly call: Call;
  readonly host: Host;
  readonly printer: Printer;
}

type Positionals<Usage> = Usage extends `${infer First} ${infer Rest}`
  ? Positionals<First> & Positionals<Rest>
  : Usage extends `<${infer Name}>`
    ? Record<Name, string>
    : Usage extends `[${infer Name}]`
      ? Partial<Name extends `${infer List}..` ? Record<List, string[]> : Record<Name, string>>
      : unknown;

/** The types of `args` follow from `options` and `positionals`. `Extra` is what else the handler is given. */
export interface Command<Own extends Flags = Flags, Usage extends string = string, Extra = unknown>
  extends FlagTables<Own> {
  /** One word, or a group and a word: `source freshness`. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** In yargs' notation: `<macro> [rest..]`. Their values are read from `args` by name, as flags are. */
  readonly positionals?: Usage;
  readonly describe: string;
  /** May give an exit code; a thrown `WhorlError` is printed and exits 2. It imports what it needs lazily. */
  run(context: Context<Values<Own> & Positionals<Usage>> & Extra): Promise<number> | Promise<void>;
}

export function defineCommand<const Own extends Flags, Usage extends string>(command: Command<Own, Usage>): Command {
  return command;
}

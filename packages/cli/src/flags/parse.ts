// Declares the commands and flags to yargs, which finds the command, checks the line, and writes help and completions.
import type { Environment } from "@whorl/core";
import yargs, { type Argv, type Options } from "yargs";
import type { Command } from "../command.ts";
import { VERSION } from "../version.ts";
import { type Args, flagValues } from "./args.ts";
import { commandFirst, valueFlags } from "./command-first.ts";
import type { Flag } from "./flag.ts";
import { type FlagTables, flagsOf } from "./global.ts";
import { type Reached, usageError } from "./usage-error.ts";

export type CommandLine =
  | { readonly kind: "command"; readonly command: Command; readonly args: Args; readonly typed: readonly string[] }
  /** Help, the version, or completions. */
  | { readonly kind: "text"; readonly text: string };

/** For help: the first words that are no command by themselves. */
const GROUPS: Readonly<Record<string, string>> = {
  source: "Check how recently each source was loaded: freshness",
  docs: "Make or show the docs page: generate, serve",
  job: "Run the jobs of jobs.yml, now or on a schedule: run, retry, serve, list, cancel",
  project: "Keep named, versioned copies of projects: deploy, alter, list, describe, drop",
};

/** In fewer columns yargs would break a flag's name, so the printer wraps the lines instead. */
const HELP_WIDTH = { least: 80, most: 110 };

const TYPES: Readonly<Record<Flag["type"], Options>> = {
  boolean: { boolean: true, nargs: 0 },
  string: { string: true, nargs: 1 },
  integer: { string: true, nargs: 1 },
  list: { string: true, array: true, requiresArg: true },
};

/** Thrown to end a parse that has found its command. If a handler returns, yargs lays out its help, which takes 50 ms. */
const FOUND = Symbol("found");

/** `width` is the terminal's, for help. */
export function parseCommandLine(
  argv: readonly string[],
  commands: readonly Command[],
  env: Environment,
  width: number = Infinity,
): CommandLine {
  // yargs would read `--empty=1` as false, so it is told that a switch takes no value. These two are safe.
  const words = commandFirst(argv, commands).map((word, at, all) => {
    const [, name, value] = /^--(?!no-)([\w-]+)=(true|false)$/.exec(word) ?? [];
    if (!name || valueFlags(`--${name}`, commands)[0] || valueFlags(all[at - 1], commands)[0]) return word;
    return value === "true" ? `--${name}` : `--no-${name}`;
  });
  const hasCommand = words[0] !== undefined && !words[0].startsWith("-");
  // dbt's -V and -v mean --version only where there is no command. An alias in yargs would reach every command.
  if (!hasCommand && words.some((word) => ["--version", "-V", "-v"].includes(word))) {
    return { kind: "text", text: `whorl ${VERSION}` };
  }
  let line: CommandLine = { kind: "text", text: "" };
  let reached: Reached = { path: [] };

  /** Registers the commands that lie `depth` words down. yargs calls the builder only of the one that is typed. */
  function register(parser: Argv, members: readonly Command[], depth: number): void {
    const wordOf = (name: string): string | undefined => name.split(" ")[depth];
    for (const word of new Set(members.flatMap(({ name }) => wordOf(name) ?? []))) {
      const family = members.filter(({ name }) => wordOf(name) === word);
      const command = family.find(({ name }) => name.split(" ").length === depth + 1);
      // yargs also takes a positional as a flag of its name. In capitals, `job run a --name b` is still refused.
      const usage = `${word} ${command?.positionals?.toUpperCase() ?? ""}`.trim();
      const builder = (inner: Argv, showsHelp?: boolean): void => {
        reached = { path: [...reached.path, word], command };
        if (command) declare(inner.strictCommands(false).strict().demandCommand(0, 0), command, showsHelp);
        register(inner, family, depth + 1);
      };
      const names = [usage, ...(command?.aliases ?? []).flatMap((alias) => wordOf(alias) ?? [])];
      parser.command(names, command?.describe ?? GROUPS[word] ?? "", builder, (given) => {
        if (!command) return void parser.showHelp("log");
        const flags = flagsOf(command);
        const positionals = (command.positionals?.match(/\w+/g) ?? []).map((name) => [name, given[name.toUpperCase()]]);
        const args = { ...flagValues(flags, given, env), ...Object.fromEntries(positionals) };
        line = { kind: "command", command, args, typed: Object.keys(flags).filter((name) => name in given) };
        throw FOUND;
      });
    }
  }

  const parser = createParser(width);
  parser.fail((message) => {
    const error = parser.parsed && usageError(message, words, reached, parser.parsed);
    if (error) throw error;
  });
  register(parser, commands, 0);
  if (!hasCommand) declare(parser, { options: {} }, true);
  try {
    // With a callback, yargs neither prints nor exits.
    parser.parse(hasCommand ? words : ["--help", ...words], {}, (_error, given, text) => {
      // yargs checks nothing beside --help or a last word `help`, so a mistyped command is tried again without it.
      const isMistyped =
        (given.help || words.includes("help")) && !reached.command && given._.length > reached.path.length;
      if (isMistyped) parseCommandLine(given._.map(String), commands, env);
      line = { kind: "text", text };
    });
  } catch (error) {
    if (error !== FOUND) throw error;
  }
  return line;
}

function createParser(width: number): Argv {
  const parser = yargs()
    .scriptName("whorl")
    .usage("$0 <command> [options]")
    .locale("en")
    .wrap(width < HELP_WIDTH.least ? null : Math.min(width, HELP_WIDTH.most))
    .parserConfiguration({
      "camel-case-expansion": false,
      "dot-notation": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "nargs-eats-options": true,
    })
    .strictCommands()
    .recommendCommands()
    .version(`whorl ${VERSION}`)
    .alias("help", "h");
  // The published types lack this method.
  return (parser as Argv & { usageConfiguration(options: object): Argv }).usageConfiguration({ "hide-types": true });
}

function declare(parser: Argv, command: FlagTables, showsHelp = false): void {
  // Help lists the command's own flags first.
  for (const [name, flag] of Object.entries({ ...command.options, ...flagsOf(command) })) {
    const { choices, conflicts, negative } = flag;
    // Help leaves out the aliases that differ from the name only in number.
    const alias = (flag.aliases ?? []).filter((each) => !showsHelp || (each !== `${name}s` && `${each}s` !== name));
    const describe = choices ? `${flag.describe}: ${choices.join(", ")}` : flag.describe;
    const group = showsHelp ? (flag.heading ?? (name in command.options ? "Options:" : "Global options:")) : undefined;
    // No flag is global to yargs, or `runs show` would inherit those of `runs`.
    const options = { ...TYPES[flag.type], describe, group, global: false };
    // dbt takes a choice in any case.
    const coerce = choices && ((given: unknown) => [given].flat().map((value) => String(value).toLowerCase()));
    parser.option(name, { ...options, choices, coerce, conflicts, hidden: negative || !describe });
    if (negative) parser.option(`no-${name}`, options);
    // Completion would offer the aliases that are given to `option`.
    for (const each of alias)
      parser.alias(negative ? { [name]: each, [`no-${name}`]: `no-${each}` } : { [name]: each });
  }
}

// From the words of a command line to a command and its arguments, through yargs.
import { didYouMean, type Environment, type WhorlError } from "@whorl/core";
import yargs, { type Argv } from "yargs";
import type { Command } from "../command.ts";
import { VERSION } from "../version.ts";
import { Args, badUsage, type FlagValue, flagValues } from "./args.ts";
import type { Flags } from "./flag.ts";
import { flagsOf, GLOBAL_FLAGS } from "./global.ts";

export type CommandLine =
  | { readonly kind: "command"; readonly command: Command; readonly args: Args }
  /** Help, or the version. */
  | { readonly kind: "text"; readonly text: string };

/** For help: the first words that are no command by themselves. */
const GROUPS: Readonly<Record<string, string>> = {
  source: "Check how recently each source was loaded: freshness",
  docs: "Make or show the docs page: generate, serve",
  job: "Run the jobs of jobs.yml, now or on a schedule: run, serve, list, cancel",
  project: "Keep named, versioned copies of projects: deploy, alter, list, describe, drop",
};

export async function parseCommandLine(
  argv: readonly string[],
  commands: readonly Command[],
  env: Environment,
): Promise<CommandLine> {
  const { command, words, rest } = findCommand(argv, commands);
  if (!command) {
    if (words.length === 0 && rest.some((word) => ["--version", "-V", "-v"].includes(word))) {
      return { kind: "text", text: `whorl ${VERSION}` };
    }
    return { kind: "text", text: await helpFor(words, commands, GLOBAL_FLAGS) };
  }
  const { globals = GLOBAL_FLAGS } = command;
  // yargs lays out the help of any command that it runs, which takes 50 ms; it spares only the default command.
  const { parsed, output, error } = await runYargs(rest, globals, (parser) =>
    parser.command(`$0 ${command.positionals ?? ""}`.trim(), "", (inner) => declare(inner, command.options, "")),
  );
  const help = `See 'whorl ${command.name} --help'.`;
  if (!error && output)
    return { kind: "text", text: parsed.version ? output : await helpFor(words, [command], globals) };

  const flags = flagsOf(command);
  refuseUnknownFlags(rest, flags, command, help);
  if (error?.message.startsWith("Not enough non-option"))
    throw badUsage(`'${command.name}' needs ${command.positionals}.`, help);
  if (error) throw badUsage(`${error.message}.`, help);
  const extra = (parsed._ as string[])[0];
  if (extra !== undefined) {
    throw badUsage(
      `'${command.name}' takes no argument '${extra}'.`,
      "select" in flags ? `Use --select ${extra}.` : help,
    );
  }
  const values = flagValues(flags, parsed, env);
  const typed = Object.keys(flags).filter((name) => parsed[name] !== undefined);
  // A script's `--exclude "$SKIPPED"` may be empty, and then asks for nothing.
  const filled = typed.filter((name) => String(parsed[name]).trim() !== "");
  refuseConflicts(filled, flags);
  for (const name of command.positionals?.match(/[\w-]+/g) ?? []) {
    if (parsed[name] !== undefined) values[name] = parsed[name] as FlagValue;
  }
  return { kind: "command", command, args: new Args(values, typed) };
}

function refuseConflicts(typed: readonly string[], flags: Flags): void {
  for (const name of typed) {
    const other = flags[name]?.conflicts?.find((each) => typed.includes(each));
    if (other)
      throw badUsage(`Give --${name} or --${other}, not both.`, `Beside --${name}, --${other} would do nothing.`);
  }
}

/** Whether `word` is a flag whose value is the next word. */
function takesValue(word: string, tables: readonly Flags[]): boolean {
  const spelled = word.replace(/^--?/, "");
  return tables.some((flags) =>
    Object.entries(flags).some(
      ([name, flag]) => flag.type !== "boolean" && (name === spelled || flag.aliases?.includes(spelled)),
    ),
  );
}

/** Takes the command's words out of the line, so that any flag may come before them, as dbt allows. */
function findCommand(
  argv: readonly string[],
  commands: readonly Command[],
): { command?: Command; words: string[]; rest: string[] } {
  const tables = [GLOBAL_FLAGS, ...commands.map(({ options }) => options)];
  const names = new Map(commands.flatMap((each) => [each.name, ...(each.aliases ?? [])].map((name) => [name, each])));
  const isGroup = (name: string): boolean => [...names.keys()].some((known) => known.startsWith(`${name} `));
  const words: string[] = [];
  const rest: string[] = [];
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] ?? "";
    const typed = [...words, word].join(" ");
    if (word.startsWith("-")) {
      rest.push(word);
      if (takesValue(word, tables)) rest.push(...argv.slice(++index, index + 1));
    } else if (typed === "help") {
      rest.push("--help");
    } else if (isGroup(typed)) {
      words.push(word);
    } else if (names.has(typed) || names.has(words.join(" "))) {
      const command = names.get(typed) ?? names.get(words.join(" "));
      const after = argv.slice(names.has(typed) ? index + 1 : index);
      return { command, words: command?.name.split(" ") ?? [], rest: [...rest, ...after] };
    } else {
      throw badUsage(`Unknown command '${typed}'.`, didYouMean(typed, names.keys()) ?? "See 'whorl --help'.");
    }
  }
  return { command: names.get(words.join(" ")), words, rest };
}

/** Each way to write each flag, without dashes in front, and the flag's name. */
function spellingsOf(flags: Flags): Map<string, string> {
  return new Map(
    Object.entries(flags).flatMap(([name, { type, aliases = [] }]) =>
      [name, ...aliases]
        .flatMap((each) => (type === "boolean" ? [each, `no-${each}`] : [each]))
        .map((each) => [each, name]),
    ),
  );
}

/** For a global flag that this command does not take. */
function noUseFor(name: string, command: Command, help: string): WhorlError {
  // A deployed project keeps its settings in --args.
  if ("args" in command.options && name !== "project-dir") {
    return badUsage(`'${command.name}' does not keep --${name}.`, `Put it in --args: --args "run --${name} …".`);
  }
  return badUsage(`'${command.name}' has no use for --${name}.`, `Leave it out. ${help}`);
}

function refuseUnknownFlags(words: readonly string[], flags: Flags, command: Command, help: string): void {
  const known = spellingsOf(flags);
  for (let index = 0; index < words.length && words[index] !== "--"; index++) {
    const word = words[index] ?? "";
    const [, dashes, name = "", value] = /^(--?)([^=\d][^=]*)(=.*)?$/s.exec(word) ?? [];
    if (!dashes) continue;
    const names = dashes === "-" ? [...name] : [name];
    const unknown = names.find((each) => !known.has(each));
    if (unknown !== undefined) {
      const global = spellingsOf(GLOBAL_FLAGS).get(unknown);
      if (global) throw noUseFor(global, command, help);
      const spellings = [...known.keys()].map((each) => `--${each}`).filter((each) => each.length > 3);
      throw badUsage(`'${command.name}' has no flag ${dashes}${name}.`, didYouMean(`--${name}`, spellings) ?? help);
    }
    const last = known.get(names.at(-1) ?? "") ?? "";
    if (flags[last]?.type !== "boolean") index += value === undefined ? 1 : 0;
    // yargs would read any other value, such as 1 or True, as false.
    else if (value !== undefined && (name.startsWith("no-") || !/^=(true|false)$/.test(value))) {
      throw badUsage(`${dashes}${name} is a switch, and takes no value.`, `Write --${last} or --no-${last}.`);
    }
  }
}

/** `heading` is empty where no help is printed. Help leaves out the aliases that differ from the name only in number. */
function declare(parser: Argv, flags: Flags, heading: string): Argv {
  for (const [name, flag] of Object.entries(flags)) {
    const describe = flag.choices ? `${flag.describe}: ${flag.choices.join(", ")}` : flag.describe;
    const group = heading && (flag.heading ?? heading);
    const alias = (flag.aliases ?? []).filter((each) => !heading || (each !== `${name}s` && `${each}s` !== name));
    const hidden = flag.describe === undefined;
    if (flag.type === "list") parser.option(name, { type: "string", array: true, alias, describe, hidden, group });
    else if (flag.type !== "boolean") parser.option(name, { type: "string", nargs: 1, alias, describe, hidden, group });
    else if (!flag.negative) parser.option(name, { type: "boolean", alias, describe, hidden, group });
    else {
      parser.option(name, { type: "boolean", alias, hidden: true });
      parser.option(`no-${name}`, { type: "boolean", alias: alias.map((each) => `no-${each}`), describe, group });
    }
  }
  return parser;
}

/** Registers the commands that lie `depth` words down. */
function register(parser: Argv, commands: readonly Command[], depth: number): Argv {
  const wordOf = ({ name }: Command): string | undefined => name.split(" ")[depth];
  for (const word of new Set(commands.flatMap((command) => wordOf(command) ?? []))) {
    const family = commands.filter((command) => wordOf(command) === word);
    const own = family.find(({ name }) => name.split(" ").length === depth + 1);
    const describe = own?.describe ?? GROUPS[word] ?? "";
    const usage = own?.positionals ? `${word} ${own.positionals}` : word;
    const aliases = depth === 0 ? (own?.aliases ?? []) : [];
    parser.command([usage, ...aliases], describe, (inner) =>
      register(declare(inner, own?.options ?? {}, "Options:"), family, depth + 1),
    );
  }
  return parser;
}

interface YargsOutcome {
  readonly parsed: Readonly<Record<string, unknown>>;
  readonly output: string;
  readonly error: Error | undefined;
}

async function helpFor(words: readonly string[], commands: readonly Command[], globals: Flags): Promise<string> {
  return (await runYargs([...words, "--help"], globals, (parser) => register(parser, commands, 0))).output;
}

function runYargs(argv: readonly string[], globals: Flags, addCommands: (parser: Argv) => Argv): Promise<YargsOutcome> {
  const parser = yargs()
    .scriptName("whorl")
    .usage("$0 <command> [options]")
    .locale("en")
    .wrap(110)
    .showHelpOnFail(false)
    .parserConfiguration({
      "camel-case-expansion": false,
      "dot-notation": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "nargs-eats-options": true,
    })
    .version(`whorl ${VERSION}`)
    .help()
    .alias("help", "h");
  // The published types lack this method.
  (parser as unknown as { usageConfiguration(options: object): void }).usageConfiguration({ "hide-types": true });
  declare(addCommands(parser), globals, "Global options:");
  return new Promise((resolve) => {
    parser.parse([...argv], {}, (error, parsed, output) => resolve({ parsed, output, error: error ?? undefined }));
  });
}

// Words what yargs refused. Its own messages name flags without dashes, suggest no flag, and do not say what to do.
import { badUsage, didYouMean, type WhorlError } from "@whorl/core";
import type { Argv } from "yargs";
import type { Command } from "../command.ts";
import { badChoice } from "./args.ts";
import type { Flag } from "./flag.ts";
import { flagsOf, GLOBAL_FLAGS } from "./global.ts";

/** How far yargs came: the words that it took for a command or a group, and that command. */
export interface Reached {
  readonly path: readonly string[];
  readonly command?: Command;
}

const dashed = (name: string): string => (name.length > 1 ? `--${name}` : `-${name}`);

/** What follows `--defer`, as if that were `--defer-to`. */
function valueOfDefer(words: readonly string[]): string | undefined {
  const parts = words.flatMap((word) => /^(--defer)=(.*)$/.exec(word)?.slice(1) ?? word);
  return parts.includes("--defer") ? parts[parts.lastIndexOf("--defer") + 1] : undefined;
}

/** Gives no error for a line that is to be accepted after all. */
export function usageError(
  message: string,
  words: readonly string[],
  { path, command }: Reached,
  { argv: given, aliases: declared }: Exclude<Argv["parsed"], false>,
): WhorlError | undefined {
  const help = `See '${["whorl", ...path].join(" ")} --help'.`;
  // The shell splits YAML that has no quotes around it, and the stray pieces may hold a password.
  const split = ["vars", "args"].find((name) => /^(\{[^}]*|\S*:)$/.test(String(given[name])));
  if (split) return badUsage(`The YAML of --${split} is cut short.`, `Put it in quotes: --${split} '{name: value}'.`);

  const stray = [...given._, ...(given["--"] ?? [])][path.length];
  const [, near] = /^Did you mean (.*)\?$/.exec(message) ?? [];
  const quoted = (last: unknown): string => `'${[...path, last].join(" ")}'`;
  if (near) return badUsage(`Unknown command ${quoted(stray)}.`, `Did you mean ${quoted(near)}?`);
  if (!command) return badUsage(`Unknown command ${quoted(stray)}.`, help);
  // An unknown flag comes first, as it may have swallowed a positional, or left its values behind.
  const unknown = Object.keys(given).find((key) => !(key in declared || /^(_|--|\$0|[A-Z]{2,})$/.test(key)));
  if (unknown !== undefined) return unknownFlag(unknown, words, command, help);

  const [flags, positionals] = [flagsOf(command), command.positionals?.toUpperCase()];
  if (message.startsWith("Not enough non-option")) return badUsage(`'${command.name}' needs ${positionals}.`, help);
  const [, problem, name = ""] = /^(Not enough arguments following|Argument unexpected for): (.*)/.exec(message) ?? [];
  if (problem?.startsWith("Not")) return badUsage(`${dashed(name)} needs a value.`, help);
  const target = valueOfDefer(words);
  if (target !== undefined && (problem ? name === "defer" : target === String(stray)) && "defer-to" in flags) {
    const hint = `To read from the target '${target}', use --defer-to ${target}. For a folder of artifacts, use --defer --state ${target}.`;
    return badUsage("--defer is a switch, and takes no value.", hint);
  }
  if (problem) return badUsage(`${dashed(name)} is a switch, and takes no value.`, "--no-NAME turns a switch off.");
  const [, chooser = "", value] = /Argument: (\S+), Given: "(.*?)"/.exec(message) ?? [];
  if (value !== undefined) return badChoice(`--${chooser}`, value, flags[chooser]?.choices ?? []);
  const [, one = "", other] = /^Arguments (\S+) and (\S+) are mutually/.exec(message) ?? [];
  if (other) {
    // A script's `--exclude "$SKIPPED"` may be empty, and then asks for nothing.
    if ([one, other].some((each) => String(given[each]).trim() === "")) return undefined;
    return badUsage(`Give --${one} or --${other}, not both.`, `Beside --${one}, --${other} would do nothing.`);
  }
  if (stray === undefined) return badUsage(`${message}.`, help);
  const hint = "select" in flags ? `Use --select ${stray}.` : help;
  return badUsage(`'${command.name}' takes no argument '${stray}'.`, hint);
}

function unknownFlag(key: string, words: readonly string[], command: Command, help: string): WhorlError {
  const [global] =
    Object.entries<Flag>(GLOBAL_FLAGS).find(([name, flag]) => name === key || flag.aliases?.includes(key)) ?? [];
  // A deployed project keeps its settings in --args.
  if (global && global !== "project-dir" && "args" in command.options) {
    return badUsage(`'${command.name}' does not keep --${global}.`, `Put it in --args: --args "run --${global} …".`);
  }
  if (global) return badUsage(`'${command.name}' has no use for --${global}.`, `Leave it out. ${help}`);
  // yargs reads `--no-x` as the flag x, and `-select` as six letters. A value is left out, as it may be secret.
  const names = words.map((word) => word.replace(/[=\s].*/s, ""));
  const isSource = (word: string): boolean => word === `--no-${key}` || (/^-[^-]/.test(word) && word.includes(key));
  const typed = (names.includes(dashed(key)) ? undefined : names.find(isSource)) ?? dashed(key.replace(/\s.*/s, " …"));
  const spellings = Object.entries(flagsOf(command)).flatMap(([name, { type, aliases = [] }]) =>
    [name, ...aliases].flatMap((each) => (type === "boolean" ? [`--${each}`, `--no-${each}`] : `--${each}`)),
  );
  const long = spellings.filter((each) => each.length > 3);
  return badUsage(`'${command.name}' has no flag ${typed}.`, didYouMean(typed.replace(/^--?/, "--"), long) ?? help);
}

// What the shell may offer for the word that is being typed: commands, flags, a flag's choices, or the project's nodes.
import { join } from "node:path";
import { type Host, WhorlError } from "@whorl/core";
import type { Command } from "../command.ts";
import { flagsOf, GLOBAL_FLAGS } from "./global.ts";
import { enclosingProject } from "./invocation.ts";

/** The first argument, when a completion script is the caller. */
export const COMPLETE = "--complete";
const SELECTING = ["select", "models", "exclude"];

/** From the last manifest, since a completion cannot wait for a parse. */
async function nodeNames({ cwd }: Host): Promise<string[]> {
  const { readManifest } = await import("@whorl/artifacts");
  try {
    const entries = [...readManifest(join(enclosingProject(cwd), "target")).nodes.values()];
    return entries.flatMap(({ resource_type: type, name }) =>
      /^(model|seed|snapshot)$/.test(String(type)) ? String(name) : [],
    );
  } catch (error) {
    if (error instanceof WhorlError) return [];
    throw error;
  }
}

async function candidates(
  before: readonly string[],
  word: string,
  commands: readonly Command[],
  host: Host,
): Promise<readonly string[]> {
  const line = ` ${before.join(" ")} `;
  const [command] = commands
    .filter(({ name, aliases = [] }) => [name, ...aliases].some((each) => line.includes(` ${each} `)))
    .sort((a, b) => line.indexOf(` ${a.name} `) - line.indexOf(` ${b.name} `) || b.name.length - a.name.length);
  const flags = Object.entries(command ? flagsOf(command) : GLOBAL_FLAGS);
  if (word.startsWith("-")) {
    return flags.flatMap(([name, { describe, negative }]) => (describe ? `--${negative ? "no-" : ""}${name}` : []));
  }
  const last = before.findLast((each) => each.startsWith("-"));
  const spelled = last?.replace(/^--?/, "") ?? "";
  const [name = "", flag] = flags.find(([each, { aliases }]) => each === spelled || aliases?.includes(spelled)) ?? [];
  if (SELECTING.includes(name)) {
    const operators = /^(.*,)?(@|\d*\+)?/.exec(word)?.[0] ?? "";
    return (await nodeNames(host)).map((node) => operators + node);
  }
  if (flag && flag.type !== "boolean" && last === before.at(-1)) return flag.choices ?? [];
  const names = commands.map((each) => each.name.split(" "));
  const members = names.flatMap(([group, member]) => (group === before.at(-1) && member ? member : []));
  return command || members.length > 0 ? members : names.map(([first = ""]) => first);
}

/** `words` follow the program's name; the last is the one being typed, and may be empty. */
export async function complete(words: readonly string[], commands: readonly Command[], host: Host): Promise<string[]> {
  const word = words.at(-1) ?? "";
  const all = await candidates(words.slice(0, -1), word, commands, host);
  return [...new Set(all)].filter((each) => each.startsWith(word));
}

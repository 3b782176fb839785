// What the shell may offer for the word that is being typed. yargs gives commands, flags and choices; this adds nodes.
import { join } from "node:path";
import { type Host, unlessRefused } from "@whorl/core";
import type { Command } from "../command.ts";
import { commandFirst, valueFlags } from "./command-first.ts";
import { enclosingProject } from "./invocation.ts";
import { parseCommandLine } from "./parse.ts";

/** The first argument, when a completion script is the caller. */
export const COMPLETE = "--complete";
const SELECTING = ["select", "models", "exclude"];

/** From the last manifest, since a completion cannot wait for a parse. */
async function nodeNames({ cwd }: Host): Promise<string[]> {
  const { readManifest } = await import("@whorl/artifacts");
  const entries = [...readManifest(join(enclosingProject(cwd), "target")).nodes.values()];
  return entries.flatMap(({ resource_type: type, name }) =>
    /^(model|seed|snapshot)$/.test(String(type)) ? String(name) : [],
  );
}

/** `words` follow the program's name; the last is the one being typed, and may be empty. */
export async function complete(words: readonly string[], commands: readonly Command[], host: Host): Promise<string[]> {
  const [before, word] = [words.slice(0, -1), words.at(-1) ?? ""];
  const matching = (all: readonly string[]): string[] => [...new Set(all)].filter((each) => each.startsWith(word));
  const line = [...commandFirst(before, commands), "-"];
  const end = line.findIndex((each) => each.startsWith("-"));
  const askYargs = (...typing: string[]): string[] => {
    const answer = parseCommandLine([...line.slice(0, end), "--get-yargs-completions", ...typing], commands, {});
    // Where $SHELL is zsh or fish, yargs adds a description to each word.
    return matching((answer.kind === "text" && answer.text.match(/^[^:\t\n]+/gm)) || []);
  };
  if (word.startsWith("-")) return askYargs("-");
  const last = before.findLast((each) => each.startsWith("-")) ?? "";
  const flags = valueFlags(last, commands);
  if (end > 0 && flags.some(([name]) => SELECTING.includes(name))) {
    const operators = /^(.*,)?(@|\d*\+)?/.exec(word)?.[0] ?? "";
    const nodes = (await unlessRefused(nodeNames(host))) ?? [];
    return matching(nodes.map((node) => operators + node));
  }
  // Where nothing is offered, the shell offers file names.
  const isValue = flags.length > 0 && last === before.at(-1);
  if (isValue && !flags.some(([, { choices }]) => choices)) return [];
  return (isValue ? askYargs(last, "") : askYargs()).filter((each) => !each.startsWith("-"));
}

// Moves the command to the front of the line. yargs reads a command's flags only after it has found the command, so it
// would take `build` in `-x build` or `-s orders build` for a value. dbt allows flags there.
import type { Command } from "../command.ts";
import type { Flag } from "./flag.ts";
import { GLOBAL_FLAGS } from "./global.ts";

/** The flags, of any command, that are spelled `word` and take a value; each with its name. */
export function valueFlags(word: string | undefined, commands: readonly Command[]): [string, Flag][] {
  if (!word?.startsWith("-")) return [];
  const spelled = word.replace(/^--?/, "");
  return [GLOBAL_FLAGS, ...commands.map(({ options }) => options)]
    .flatMap((flags) => Object.entries(flags))
    .filter(([name, { type, aliases }]) => type !== "boolean" && (name === spelled || aliases?.includes(spelled)));
}

/** The line starts with a flag only if it names no command. */
export function commandFirst(argv: readonly string[], commands: readonly Command[]): string[] {
  const at = argv.findIndex((word, index) => !word.startsWith("-") && !valueFlags(argv[index - 1], commands)[0]);
  const word = argv[at];
  if (word === undefined) return [...argv];
  const rest = argv.toSpliced(at, 1);
  if (word === "help") return commandFirst(["--help", ...rest], commands);
  const isGroup = commands.some(({ name }) => name.startsWith(`${word} `));
  return [word, ...(isGroup ? commandFirst(rest, commands) : rest)];
}

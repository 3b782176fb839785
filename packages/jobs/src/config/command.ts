// A step's text as a list of words. It never reaches a shell.

import type { Mask } from "@whorl/core";
import { refuse } from "./values.ts";
import { mergeVars, withoutValues } from "./vars.ts";

/** The arguments of one whorl process, command first. */
export type StepCommand = readonly [string, ...string[]];

/** Refuses a command line that whorl would refuse. */
export type CommandCheck = (command: StepCommand) => Promise<void>;

/** Flags that were typed for a whole run, by name. A switch is true or false. */
export type StepFlags = Readonly<Record<string, string | boolean | readonly string[]>>;

/** These manage runs, or make a project; they are not work on one. */
const NOT_STEPS = ["job", "runs", "project", "execute", "init"];
const GLOBAL_SWITCH =
  /^(-[dqx]|--no-[\w-]+|--[\w-]+=.*|--(debug|quiet|warn-error|fail-fast|use-colors|partial-parse|version-check|write-json|print))$/;
const GLOBAL_OPTION =
  /^--(log-(format|level)(-file)?|warn-error-options|printer-width|target|profile|profiles-dir|vars|(target|log)-path)$|^-t$/;

/** Splits at white space, as a shell would, with quotes but no expansion. A backslash that escapes nothing stays. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  const pieces = /(\s+|\\\r?\n)|'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\(["'\\ ])|([^\s'"\\]+|\\)|(["'])/g;
  for (const [, space, single, double, escaped, plain, unclosed] of `${text} `.matchAll(pieces)) {
    if (unclosed) refuse(`A ${unclosed} quote is not closed.`);
    if (plain && /^(&&|\|\|?|;|2?>>?)$/.test(plain) && word === undefined) {
      refuse(`'${plain}' means nothing here, as no shell runs the command.`, "Give each command as a step of its own.");
    }
    if (!space) word = (word ?? "") + (single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain);
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return words;
}

export function joinWords(words: readonly string[]): string {
  return words.map((word) => (/^[^\s'"\\&|;>]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** Drops a leading `dbt` or `whorl`. Options with no command mean `run`. */
export function readCommand(text: string): StepCommand {
  const words = splitWords(text);
  if (words[0] === "dbt" || words[0] === "whorl") words.shift();
  let at = 0;
  while (GLOBAL_SWITCH.test(words[at] ?? "") || GLOBAL_OPTION.test(words[at] ?? "")) {
    at += GLOBAL_OPTION.test(words[at] ?? "") ? 2 : 1;
  }
  const name = words[at];
  const command: StepCommand =
    name === undefined || name.startsWith("-")
      ? ["run", ...words]
      : [name, ...words.slice(at + 1), ...words.slice(0, at)];
  if (NOT_STEPS.includes(command[0])) refuse(`'${command[0]}' cannot be a step.`, "Chain jobs with 'after'.");
  if (command[0] === "docs" && command[1] === "serve") refuse("'docs serve' cannot be a step, as it never ends.");
  if (optionOf(command, "project-dir") !== undefined) {
    refuse("A step cannot take --project-dir.", "Use --project-root, or 'project_root' in jobs.yml.");
  }
  return command;
}

/** Spells `-t`, which may also end a group of letters such as `-qt`, as `--target`. */
function withLongTarget([name, ...words]: StepCommand): StepCommand {
  const spelled = words.flatMap((word) => {
    const [short, letters, value = ""] = /^--?([dfqvx]*)t(=.*)?$/s.exec(word) ?? [];
    return short ? [...(letters ? [`-${letters}`] : []), `--target${value}`] : [word];
  });
  return [name, ...spelled];
}

/** Takes an option out, wherever it is written as `--name value` or `--name=value`. Its last value counts. */
function takeOption(command: StepCommand, option: string): { rest: StepCommand; value?: string } {
  const [name, ...words] = option === "target" ? withLongTarget(command) : command;
  const rest: string[] = [];
  let value: string | undefined;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === `--${option}`) value = words.shift();
    else if (word.startsWith(`--${option}=`)) value = word.slice(`--${option}=`.length);
    else rest.push(word);
  }
  return { rest: [name, ...rest], value };
}

export function optionOf(command: StepCommand, option: string): string | undefined {
  return takeOption(command, option).value;
}

/** The flags replace the command's own, as of a repeated flag the last counts. Only `--vars` and lists are added to. */
export function withFlags(command: StepCommand, flags: StepFlags = {}): StepCommand {
  let words = command;
  for (const [name, value] of Object.entries(flags)) {
    const { rest, value: own } = takeOption(words, name);
    if (typeof value === "boolean") words = [...words, value ? `--${name}` : `--no-${name}`];
    else if (typeof value !== "string") words = [...words, ...value.flatMap((item) => [`--${name}`, item])];
    else words = [...rest, `--${name}`, name === "vars" ? mergeVars(own, value) : value];
  }
  return words;
}

export function onlyFlags(flags: StepFlags, names: readonly string[]): StepFlags {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}

/**
 * The command as the history shows it. It is stored before a step has read the profile, which may take a password from
 * `--vars`, so their values are left out, and so are a macro's arguments.
 */
export function titleOf(command: StepCommand, mask: Mask): string {
  const shown = ["vars", "args"].reduce((words: StepCommand, name): StepCommand => {
    const { rest, value } = takeOption(words, name);
    return value === undefined ? words : [...rest, `--${name}`, withoutValues(value)];
  }, command);
  // Quoting could change how a secret is spelled, so it comes last.
  return joinWords(shown.map((word) => mask(word)));
}

/** What decides where a command connects. The built-in steps and SQL values follow the first listed step that connects. */
export interface ConnectionFlags {
  readonly target?: string;
  readonly profile?: string;
  readonly profilesDir?: string;
  readonly vars?: string;
}

export function connectionOf(command: StepCommand): ConnectionFlags {
  return {
    target: optionOf(command, "target"),
    profile: optionOf(command, "profile"),
    profilesDir: optionOf(command, "profiles-dir"),
    vars: optionOf(command, "vars"),
  };
}

export function connectionWords({ target, profile, profilesDir, vars }: ConnectionFlags): string[] {
  const options = { "--target": target, "--profile": profile, "--profiles-dir": profilesDir, "--vars": vars };
  return Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [name, value]));
}

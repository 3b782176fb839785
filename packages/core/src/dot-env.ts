// `.env`: variables for the commands that start in or beneath its folder. The syntax is python-dotenv's, which dbt uses.
// Node's `parseEnv` would cut a password short at `#`, expands nothing, and passes over a bad line without a word.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, WhorlError } from "./error.ts";
import type { Event } from "./events.ts";
import type { Environment } from "./host.ts";

export const DOT_ENV = ".env";

const BLANKS_AND_COMMENTS = /(?:\s|#[^\n]*)*/y;
const NAME = /(?:export[ \t]+)?(?:'(?<quotedName>[^'\n]+)'|(?<name>[^=#\s]+))[ \t]*/;
const QUOTED = /[ \t]*(?:'(?<single>(?:\\[\s\S]|[^'\\])*)'|"(?<double>(?:\\[\s\S]|[^"\\])*)")[ \t]*/;
const BARE = /(?![ \t]*["'])(?<bare>[^\n]*)/;
const SETTING = new RegExp(`${NAME.source}(?:=(?:${QUOTED.source}|${BARE.source}))?(?:#[^\\n]*)?(?:\\n|$)`, "y");
const REFERENCE = /\$\{([^}:]*)(?::-([^}]*))?\}/g;
const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

export interface DotEnv {
  /** The shell's variables, and those of the file that the shell does not set. */
  readonly env: Environment;
  /** For the lines that could not be read. They do not quote them, as a line may hold a secret. */
  readonly warnings: readonly Extract<Event, { kind: "warning" }>[];
}

/** A folder of this name is a Python environment. A pipe is how password managers serve the file. */
function isDotEnv(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  } catch {
    return false;
  }
}

/** The nearest one from `dir` up. */
export function findDotEnv(dir: string): string | undefined {
  if (isDotEnv(join(dir, DOT_ENV))) return join(dir, DOT_ENV);
  return dirname(dir) === dir ? undefined : findDotEnv(dirname(dir));
}

function readText(file: string): string {
  const refusal = (code: string, message: string, hint: string): WhorlError =>
    new WhorlError(code, message, { place: { file }, hint: `${hint}, or set WHORL_NO_DOTENV=1 to go without it.` });
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw refusal("UNREADABLE_FILE", `Cannot read this file: ${messageOf(error)}`, "Make it readable");
  }
  if (!isUtf8(bytes) || bytes.includes(0))
    throw refusal("BAD_ENCODING", "This file is not UTF-8 text", "Save it as UTF-8");
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** Undefined for a name without `=`. */
function valueIn({ single, double, bare }: Record<string, string | undefined>): string | undefined {
  return (
    single?.replace(/\\([\\'])/g, "$1") ??
    double?.replace(/\\([\\'"abfnrtv])/g, (_escape, letter: string) => ESCAPES[letter] ?? letter) ??
    bare?.split(/\s#/)[0]?.trim()
  );
}

/** DBT_ENGINE_TARGET beats DBT_TARGET, so the file's must yield to the shell's in either spelling. */
function isSetBy(shell: Environment, name: string): boolean {
  return [name, name.replace(/^DBT_ENGINE_/, "DBT_")].some(
    (each) => Object.hasOwn(shell, each) && shell[each] !== undefined,
  );
}

/** `file` need not exist. */
export function withDotEnv(shell: Environment, file: string | undefined): DotEnv {
  if (!file || shell.WHORL_NO_DOTENV || !isDotEnv(file)) return { env: shell, warnings: [] };
  const text = readText(file);
  const env = new Map(Object.entries(shell));
  const warnings: DotEnv["warnings"][number][] = [];
  const matchAt = (pattern: RegExp, at: number): RegExpExecArray | null =>
    Object.assign(pattern, { lastIndex: at }).exec(text);
  const nextFrom = (at: number): number => at + (matchAt(BLANKS_AND_COMMENTS, at)?.[0].length ?? 0);
  for (let at = nextFrom(0); at < text.length; ) {
    const match = matchAt(SETTING, at);
    const parts = match?.groups ?? {};
    const [name = "", value] = [parts.quotedName ?? parts.name, valueIn(parts)];
    if (!match) {
      const place = { file, line: text.slice(0, at).split("\n").length };
      const fault = "This line is ignored: write it as NAME=value, and close any quotes.";
      warnings.push({ kind: "warning", name: "DotEnvLineIgnored", text: fault, place });
    } else if (value !== undefined && !isSetBy(shell, name)) {
      const expanded = value.replace(REFERENCE, (_all, other: string, fallback = "") => env.get(other) ?? fallback);
      env.set(name, expanded);
    }
    at = nextFrom(match ? at + match[0].length : text.indexOf("\n", at) + 1 || text.length);
  }
  return { env: Object.fromEntries(env), warnings };
}

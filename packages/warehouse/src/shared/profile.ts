// The settings of a server's profile. `env_var` gives text, so numbers and switches may be written as text.
import { readFileSync } from "node:fs";
import { isObject, messageOf, resolvePath, WhorlError } from "@whorl/core";
import type { EngineOptions } from "../engine.ts";

export class ProfileReader {
  readonly #options: EngineOptions;

  constructor(options: EngineOptions) {
    this.#options = options;
  }

  fail(key: string, problem: string, hint = "Correct it in profiles.yml."): never {
    throw new WhorlError("BAD_PROFILE", `the target's \`${key}\` ${problem}`, { hint });
  }

  /** The first of these keys that has a value. */
  text(...keys: string[]): string | undefined {
    const value = keys.map((key) => this.#options.profile[key]).find((each) => (each ?? "") !== "");
    return value === undefined ? undefined : String(value);
  }

  required(key: string, ...aliases: string[]): string {
    return this.text(key, ...aliases) ?? this.fail(key, "is missing", "Add it in profiles.yml.");
  }

  count(key: string, usual: number, most: number = Number.MAX_SAFE_INTEGER): number {
    const value = Number(this.text(key) ?? usual);
    if (Number.isInteger(value) && value >= 0 && value <= most) return value;
    return this.fail(key, `must be a whole number${most < Number.MAX_SAFE_INTEGER ? ` up to ${most}` : ""}`);
  }

  choice<Choice extends string>(key: string, choices: readonly Choice[], usual: Choice): Choice {
    const value = this.text(key)?.toLowerCase() ?? usual;
    return (
      choices.find((choice) => choice === value) ??
      this.fail(key, `cannot be '${value}'`, `Use one of: ${choices.join(", ")}.`)
    );
  }

  entries(key: string): [string, string][] {
    const value = this.#options.profile[key] ?? {};
    if (!isObject(value)) this.fail(key, "must be a mapping of names to values");
    return Object.entries(value).map(([name, item]) => [name, String(item)]);
  }

  /** The content of the file that the key names. */
  file(key: string): Buffer | undefined {
    const path = this.text(key);
    try {
      return path === undefined ? undefined : readFileSync(resolvePath(this.#options.baseDir, path));
    } catch (error) {
      return this.fail(key, `cannot be read: ${messageOf(error)}`);
    }
  }
}

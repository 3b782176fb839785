// The calls of `dbt` in a Python model. Their arguments must be literals, so they are known without running it.
import type { Json, JsonObject } from "@whorl/core";
import type { PythonCode } from "./tokens.ts";

export interface DbtCall {
  readonly name: "ref" | "source" | "config" | "config.get" | "config.meta_get";
  readonly args: readonly Json[];
  readonly keywords: JsonObject;
}

const CONSTANTS: ReadonlyMap<string, Json> = new Map([
  ["True", true],
  ["False", false],
  ["None", null],
]);
const CALL = /^dbt \. (ref|source|config(?: \. (?:meta_)?get)?) \(/;

/** Reads the arguments of one call. */
class Arguments {
  constructor(
    private readonly code: PythonCode,
    private readonly name: string,
    private index: number,
  ) {}

  #accept(word: string): boolean {
    const isThere = this.code.word(this.index) === word;
    if (isThere) this.index++;
    return isThere;
  }

  #refuse(): never {
    const hint =
      "Write each value out: the call is read before the model runs, so it can hold no variable or expression.";
    return this.code.fail(this.code.tokens[this.index]?.at ?? 0, `dbt.${this.name}() takes only literals`, hint);
  }

  /** Calls `read` for each item up to the closing bracket, and says whether there was a comma. */
  #items(closer: string, read: () => void): boolean {
    let hasComma = false;
    while (!this.#accept(closer)) {
      read();
      if (this.#accept(",")) hasComma = true;
      else if (this.code.word(this.index) !== closer) this.#refuse();
    }
    return hasComma;
  }

  #sequence(closer: string): Json {
    const items: Json[] = [];
    const hasComma = this.#items(closer, () => items.push(this.#literal()));
    return closer === ")" && items.length === 1 && !hasComma ? (items[0] ?? null) : items;
  }

  /** A dictionary, or a set as a list. */
  #braces(): Json {
    const [entries, members] = [[] as [string, Json][], [] as Json[]];
    this.#items("}", () => {
      const key = this.#literal();
      if (this.#accept(":")) entries.push([String(key), this.#literal()]);
      else members.push(key);
    });
    return members.length > 0 ? members : Object.fromEntries(entries);
  }

  #literal(): Json {
    const { tokens } = this.code;
    if (this.#accept("(")) return this.#sequence(")");
    if (this.#accept("[")) return this.#sequence("]");
    if (this.#accept("{")) return this.#braces();
    const pieces: string[] = [];
    while (tokens[this.index]?.kind === "string") pieces.push(tokens[this.index++]?.text ?? "");
    if (pieces.length > 0) return pieces.join("");
    const isNegative = !this.#accept("+") && this.#accept("-");
    const { kind, text = "" } = tokens[this.index] ?? {};
    const number = Number(text.replaceAll("_", "")) * (isNegative ? -1 : 1);
    const value = kind === "number" && Number.isFinite(number) ? number : CONSTANTS.get(text);
    if (value === undefined) this.#refuse();
    this.index++;
    return value;
  }

  read(): Omit<DbtCall, "name"> {
    const [args, keywords] = [[] as Json[], [] as [string, Json][]];
    this.#items(")", () => {
      const keyword = this.code.word(this.index + 1) === "=" && this.code.word(this.index);
      if (keyword) this.index += 2;
      if (keyword) keywords.push([keyword, this.#literal()]);
      else args.push(this.#literal());
    });
    return { args, keywords: Object.fromEntries(keywords) };
  }
}

/** In the order of the file. */
export function dbtCalls(code: PythonCode): DbtCall[] {
  return code.tokens.flatMap(({ at }, index) => {
    if (code.word(index) !== "dbt" || code.word(index - 1) === ".") return [];
    const [opening, path] = CALL.exec([0, 1, 2, 3, 4, 5].map((each) => code.word(index + each)).join(" ")) ?? [];
    if (!opening || !path) return [];
    const name = path.replaceAll(" ", "") as DbtCall["name"];
    const call = { name, ...new Arguments(code, name, index + opening.split(" ").length).read() };
    if (name.endsWith("get") && (call.args.length === 0 || call.args.length > 2))
      code.fail(at, `dbt.${name}() takes a key and perhaps a default, and is given ${call.args.length} arguments`);
    return call;
  });
}

/** A `ref`, `source` or `config` as a template would write it. */
export function asJinja({ name, args, keywords }: DbtCall): string {
  const literal = (value: Json | undefined): string => {
    if (value === null || value === undefined) return "none";
    if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
    if (typeof value !== "object") return JSON.stringify(value);
    return `{ ${Object.entries(value).map(([key, item]) => `${literal(key)}: ${literal(item)}`)} }`;
  };
  const named = Object.entries(keywords).map(([key, value]) => `${key}=${literal(value)}`);
  return `${name}(${[...args.map(literal), ...named].join(", ")})`;
}

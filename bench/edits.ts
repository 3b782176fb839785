// The edits that the cases make to the generated project, and their undoing.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Generated } from "./generate.ts";

export class Edits {
  /** By path, the text that was generated, or undefined for a new file. */
  readonly #originals = new Map<string, string | undefined>();
  #count = 0;

  constructor(
    private readonly dir: string,
    private readonly generated: Generated,
  ) {}

  /** `change` is given the file's text as it was generated. */
  #write(file: string, change: (original: string) => string): void {
    const path = join(this.dir, file);
    if (!this.#originals.has(path))
      this.#originals.set(path, existsSync(path) ? readFileSync(path, "utf8") : undefined);
    writeFileSync(path, change(this.#originals.get(path) ?? ""));
  }

  /** A condition that every row meets, in words that no build has seen. */
  #newCondition(): string {
    return `a.id > -${++this.#count}`;
  }

  /** Changes the SQL of a table that nothing reads, and none of its rows. */
  editLeaf(): void {
    const leaf = this.generated.models.findLast(({ kind }) => kind === "table");
    this.#write(leaf?.path ?? "", (text) => `${text}and ${this.#newCondition()}\n`);
  }

  /** Has the last ten models, which nothing reads, call a new macro. */
  addMacro(): void {
    this.editMacro();
    for (const { path } of this.generated.models.slice(-10))
      this.#write(path, (text) => `${text}and {{ is_kept() }}\n`);
  }

  editMacro(): void {
    this.#write("macros/is_kept.sql", () => `{% macro is_kept() %}${this.#newCondition()}{% endmacro %}\n`);
  }

  /** Has the readers of a seed read this table in its place, as a source. */
  addSource(seed: string, table: string): void {
    const sources = [{ name: "landing", schema: "{{ target.schema }}", tables: [{ name: table }] }];
    this.#write("models/_sources.yml", () => JSON.stringify({ version: 2, sources }));
    for (const { path } of this.generated.models.filter(({ first }) => first === seed))
      this.#write(path, (text) => text.replace(`ref('${seed}')`, `source('landing', '${table}')`));
  }

  undo(): void {
    for (const [path, text] of this.#originals) {
      if (text === undefined) rmSync(path);
      else writeFileSync(path, text);
    }
    this.#originals.clear();
  }
}

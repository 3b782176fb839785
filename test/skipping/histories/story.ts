// What a history has done so far, told briefly for the message of a failure.
import { sqlOf } from "./files.ts";
import type { Contents, Run } from "./warehouse.ts";
import type { World } from "./world.ts";

function linesOf({ models, ...rest }: World): string[] {
  const sql = (text: string) => text.replace("-- remark 0", "").replace(/\s+/g, " ").trim();
  return [
    JSON.stringify(rest),
    ...models.map((model, index) => `m${index} [${model.audits.join(" ")}] ${sql(sqlOf(model))}`),
  ];
}

const textOf = (rows: Contents[string]) => rows?.map(([id, v]) => `${id}:${v}`).join(" ") ?? "(none)";

export class Story {
  readonly #lines: string[] = [];
  #project: string[] = [];

  constructor(
    private readonly seed: number,
    private readonly engine: string,
  ) {}

  add(line: string): void {
    this.#lines.push(line);
  }

  /** Tells the whole project at the first build, and after that the lines that have changed. */
  addBuild(world: World, line: string, { code, outcomes }: Run): void {
    const project = linesOf(world);
    this.#lines.push(...project.filter((text, at) => text !== this.#project[at]).map((text) => `  ${text}`));
    this.#project = project;
    const notable = Object.entries(outcomes).filter(([, outcome]) => !/^(UNCHANGED|pass)$/.test(outcome));
    this.add(`$ whorl ${line} -> ${code}  ${notable.map((pair) => pair.join("=")).join(" ")}`);
  }

  /** `states` are compared row by row, as `id:v`. `outputs` are printed whole. */
  failure(
    faults: readonly string[],
    states: Record<string, Contents>,
    outputs: Record<string, Run | undefined>,
  ): Error {
    const { seed, engine } = this;
    const rows = Object.keys(Object.values(states)[0]).flatMap((name) => {
      const texts = Object.entries(states).map(([label, contents]) => [label, textOf(contents[name])]);
      if (texts.some(([, text]) => text !== texts[0][1]))
        return `${name}: ${texts.map((pair) => pair.join(" ")).join(" | ")}`;
      return texts[0][1] === "(none)" ? [] : `${name}: ${texts[0][1]}`;
    });
    const replay = `replay with WHORL_TEST_ENGINES=${engine} WHORL_FIRST_HISTORY=${seed} WHORL_HISTORIES=1`;
    const printed = Object.entries(outputs).flatMap(([label, run]) => (run ? `${label}:\n${run.output.trim()}` : []));
    return new Error([...faults, replay, "", ...this.#lines, "", ...rows, "", ...printed].join("\n"));
  }
}

// The steps that a project's macro leaves to whorl: a contract's checks and definitions, and reading a seed.
import { checkContract, definitionsOf } from "@whorl/audit";
import { type Cell, labelOf, nodeFault, type OwnSteps, type Relation } from "@whorl/core";
import { readSeed } from "@whorl/loaders";
import type { Build } from "../build.ts";

/** `write` is given for a seed or a snapshot. */
export function stepsFor(build: Build, write?: OwnSteps["write"]): OwnSteps {
  const { node, project, dialect, invocation, emit } = build;
  const refuse = (kinds: string): never => {
    const text = `Its materialization takes a step for ${kinds}, which ${labelOf(node)} is not`;
    throw nodeFault(node, "BAD_MATERIALIZATION", text);
  };
  const model = node.resource_type === "model" ? node : undefined;
  const seedNode = node.resource_type === "seed" ? node : undefined;
  return {
    checkContract: async (sql) => void (await checkContract(model ?? refuse("a model"), sql, build)),
    definitions: (columns, constraints) => definitionsOf(model ?? refuse("a model"), build, { columns, constraints }),
    async readSeed() {
      const options = { projectDir: project.dir, dialect, emit };
      const { columns, batches } = await readSeed(seedNode ?? refuse("a seed"), options);
      const all: (readonly (readonly Cell[])[])[] = [];
      if (!invocation.empty) for await (const batch of batches) all.push(batch);
      return { columns, rows: all.flat() };
    },
    write: write ?? (async () => refuse("a seed or a snapshot")),
  };
}

/** Holds what a macro has made to the model's contract. */
export async function checkColumns(build: Build, made: Relation): Promise<void> {
  const { node, dialect } = build;
  if (node.resource_type === "model" && node.contract.enforced)
    await checkContract(node, `select * from ${dialect.name(made)}`, build);
}

// A materialization that the project or a package defines. It writes the real name, so only a rollback can withhold it.
import { checkContract, definitionsOf } from "@whorl/audit";
import { type Cell, labelOf, nodeFault, type OwnSteps } from "@whorl/core";
import { readSeed } from "@whorl/loaders";
import type { Build } from "../build.ts";
import type { Written } from "../change.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { seed } from "../seed/seed.ts";
import { snapshot } from "../snapshot/snapshot.ts";

function stepsFor(build: Build): OwnSteps {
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
    async write() {
      const builtIn =
        node.resource_type === "snapshot" ? snapshot(build) : seed(build, seedNode ?? refuse("a seed or a snapshot"));
      return (await build.apply(await builtIn.change(), build.surveyed.relation)) ?? { code: "OK" };
    },
  };
}

async function run(build: Build): Promise<Written | undefined> {
  const { node, surveyed, renderer, session, dialect, warehouse } = build;
  const outcome = await renderer.materialize(node, build.sql, {
    ...surveyed.options,
    warehouse,
    steps: stepsFor(build),
  });
  const made = await session.find(surveyed.relation);
  if (made && node.resource_type === "model" && node.contract.enforced)
    await checkContract(node, `select * from ${dialect.name(made.relation)}`, build);
  return made && { ...outcome, kind: made.kind };
}

export function custom(build: Build): Materialization {
  return materialization({
    caveats: [
      build.dialect.traits.hasTransactions
        ? "A custom materialization is audited before its transaction commits; what it writes outside the database cannot be held back."
        : "A custom materialization writes the published name, and this engine cannot roll back: its audits only block its descendants.",
    ],
    preview: async () => [build.sql],
    change: async () => ({ kind: "opaque", run: () => run(build) }),
  });
}

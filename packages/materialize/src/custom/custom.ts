// A materialization that the project or a package defines. It writes the real name, so only a rollback can withhold it.
import { isPythonModel, type OwnSteps } from "@whorl/core";
import type { Build } from "../build.ts";
import type { Written } from "../change.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { seed } from "../seed/seed.ts";
import { snapshot } from "../snapshot/snapshot.ts";
import { checkColumns, stepsFor } from "./steps.ts";

function builtInWrite(build: Build): OwnSteps["write"] | undefined {
  const { node, surveyed } = build;
  if (node.resource_type !== "snapshot" && node.resource_type !== "seed") return undefined;
  return async () => {
    const builtIn = node.resource_type === "snapshot" ? snapshot(build) : seed(build, node);
    return (await build.apply(await builtIn.change(), surveyed.relation)) ?? { code: "OK" };
  };
}

async function run(build: Build): Promise<Written | undefined> {
  const { node, surveyed, renderer, session, warehouse } = build;
  const outcome = await renderer.materialize(node, build.sql, {
    ...surveyed.options,
    warehouse,
    pythonHasRun: isPythonModel(node) && build.engine.python !== undefined,
    steps: stepsFor(build, builtInWrite(build)),
  });
  if (node.resource_type === "function") return { ...outcome, kind: "function" };
  const made = await session.find(surveyed.relation);
  if (made) await checkColumns(build, made.relation);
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

// The plain statements of the benchmark project: one create for each relation, and one count for each audit.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Step } from "./floor.ts";
import type { Generated } from "./generate.ts";

interface Compiled {
  readonly resource_type: string;
  readonly attached_node?: string;
  readonly compiled_code: string;
}

/** Reads the manifest that `whorl compile` has written on an empty warehouse. */
export function stepsOf(projectDir: string, { seeds, models }: Generated): Step[] {
  const manifest = readFileSync(join(projectDir, "target/manifest.json"), "utf8");
  const nodes: Record<string, Compiled> = JSON.parse(manifest).nodes;
  const audits = new Map<string | undefined, string[]>();
  for (const { resource_type, attached_node, compiled_code } of Object.values(nodes)) {
    if (resource_type !== "test") continue;
    audits.set(attached_node, [
      ...(audits.get(attached_node) ?? []),
      `select count(*) from (${compiled_code}) failures`,
    ]);
  }
  return [
    ...[...seeds.keys()].map((table) => ({ table, file: `seeds/${table}.csv` })),
    ...models.flatMap(({ name, kind }) => {
      const id = `model.bench.${name}`;
      if (kind === "ephemeral") return [];
      return [
        `create ${kind === "view" ? "view" : "table"} ${name} as ${nodes[id]?.compiled_code}`,
        ...(audits.get(id) ?? []),
      ];
    }),
  ];
}

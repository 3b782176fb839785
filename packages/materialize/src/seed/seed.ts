// A seed: the relation is replaced by the rows of a CSV file.
import { type Column, type SeedNode, WhorlError } from "@whorl/core";
import { readSeed } from "@whorl/loaders";
import type { Build } from "../build.ts";
import { type Materialization, materialization } from "../materialization.ts";

/** The columns that a seed is held to: as in dbt, only a full refresh adds one or changes a type. */
async function heldColumns({ node, surveyed, session, invocation }: Build): Promise<readonly Column[]> {
  const isOwn = surveyed.existing?.kind === "table" && (surveyed.record?.node ?? node.unique_id) === node.unique_id;
  if (!isOwn || (node.config.full_refresh ?? invocation.fullRefresh)) return [];
  return session.columns(surveyed.relation);
}

function refuseNewColumns({ node, dialect }: Build, held: readonly Column[], columns: readonly Column[]): void {
  if (held.length === 0 || columns.length <= held.length) return;
  const present = held.map(({ name }) => dialect.columnKey(name));
  const added = columns.map(({ name }) => name).filter((name) => !present.includes(dialect.columnKey(name)));
  throw new WhorlError("SEED_CHANGED", `The file has more columns than its table: ${added.join(", ")}`, {
    hint: `To make the table anew, run: whorl seed --select ${node.name} --full-refresh`,
  });
}

export function seed(build: Build, node: SeedNode): Materialization {
  const { project, dialect, invocation, emit } = build;
  return materialization({
    preview: async () => [],
    async change() {
      const held = await heldColumns(build);
      const { columns, batches, plain } = await readSeed(node, { projectDir: project.dir, dialect, emit, held });
      refuseNewColumns(build, held, columns);
      const rows = invocation.empty ? { batches: [] } : { batches, csv: plain };
      return { kind: "replace", rows: { from: "file", columns, config: node.config, ...rows } };
    },
  });
}

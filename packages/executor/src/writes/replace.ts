// The materializations that replace their relation whole: tables, seeds and views.
import { contractFor } from "@whorl/audit";
import { type Column, type Outcome, type Relation, type RelationKind, type SeedNode, WhorlError } from "@whorl/core";
import { readSeed } from "@whorl/loaders";
import type { Content } from "@whorl/warehouse";
import type { Job } from "../lifecycle/job.ts";
import type { Write } from "./write.ts";

/** Makes the table under this name, in place of what is there. */
export type Fill = (relation: Relation, existing: RelationKind | undefined) => Promise<Outcome>;

/** `content` is what the table was made from, for an engine that must make it again under its real name. */
export function replacing(job: Job, fill: Fill, content?: () => Promise<Content>): Write {
  let last: { readonly table: Relation; readonly outcome: Outcome } | undefined;
  const stage = async (): Promise<NonNullable<typeof last>> => {
    const table = await job.scratch("stage");
    last = { table, outcome: await fill(table, undefined) };
    return last;
  };
  return {
    async stage() {
      const { table } = await stage();
      return { override: { kind: "relation", relation: table }, table };
    },
    async publish(staged) {
      const { relation, readsItself } = job.surveyed;
      if (!staged && !readsItself && job.worker.request.engine.can.replaceInPlace) {
        return { ...(await fill(relation, await job.existing())), kind: "table" };
      }
      const { table, outcome } = (staged && last) || (await stage());
      job.phase = "promote";
      await job.worker.session.promote(table, relation, await job.existing(), await content?.());
      job.consumed(table);
      return { ...outcome, kind: "table" };
    },
  };
}

/** The job's query, held to the node's contract. */
export async function contentOf(job: Job, kind: RelationKind, sql: string = job.sql): Promise<Content> {
  const { node, worker } = job;
  const contract = node.resource_type === "model" ? await contractFor(node, sql, worker.checks) : undefined;
  return { kind, sql, contract, config: node.config };
}

function creation({ worker, surveyed }: Job, kind: RelationKind, sql: string): string {
  return `create ${kind.replace("_", " ")} ${worker.request.engine.dialect.name(surveyed.relation)} as\n${sql.trim()}`;
}

export function tableWrite(job: Job, sql: string = job.sql): Write {
  let made: Content | undefined;
  const content = async (): Promise<Content> => {
    made ??= await contentOf(job, "table", sql);
    return made;
  };
  const fill: Fill = async (relation, existing) => job.worker.session.create(relation, await content(), existing);
  return { ...replacing(job, fill, content), preview: async () => [creation(job, "table", sql)] };
}

/** The columns that a seed is held to: as in dbt, only a full refresh adds one or changes a type. */
async function heldColumns({ node, surveyed, worker }: Job): Promise<readonly Column[]> {
  const isOwn = surveyed.existing?.kind === "table" && (surveyed.record?.node ?? node.unique_id) === node.unique_id;
  if (!isOwn || (node.config.full_refresh ?? worker.request.invocation.fullRefresh)) return [];
  return worker.session.columns(surveyed.relation);
}

function refuseNewColumns({ node, worker }: Job, held: readonly Column[], columns: readonly Column[]): void {
  if (held.length === 0 || columns.length <= held.length) return;
  const { dialect } = worker.request.engine;
  const present = held.map(({ name }) => dialect.columnKey(name));
  const added = columns.map(({ name }) => name).filter((name) => !present.includes(dialect.columnKey(name)));
  throw new WhorlError("SEED_CHANGED", `The file has more columns than its table: ${added.join(", ")}`, {
    hint: `To make the table anew, run: whorl seed --select ${node.name} --full-refresh`,
  });
}

export function seedWrite(job: Job, node: SeedNode): Write {
  const { session, request } = job.worker;
  const { project, engine, invocation, emit } = request;
  const fill: Fill = async (relation, existing) => {
    job.phase = "load";
    const held = await heldColumns(job);
    const options = { projectDir: project.dir, dialect: engine.dialect, emit, held };
    const { columns, batches, plain } = await readSeed(node, options);
    refuseNewColumns(job, held, columns);
    await session.createEmpty(relation, columns, existing, node.config);
    if (invocation.empty) return { code: "INSERT", rowsAffected: 0 };
    const copying = plain && session.copyCsv?.(relation, columns, plain);
    return { code: "INSERT", rowsAffected: await (copying ?? session.insertRows(relation, columns, batches)) };
  };
  return replacing(job, fill, async () => ({ kind: "table", sql: "", config: node.config }));
}

/** A view needs no staging table: its query stands for it. */
export function viewWrite(job: Job, kind: "view" | "materialized_view"): Write {
  return {
    preview: async () => [creation(job, kind, job.sql)],
    async stage() {
      await job.worker.session.describe(job.sql);
      return { override: { kind: "query", sql: job.sql } };
    },
    async publish() {
      const content = await contentOf(job, kind);
      return { ...(await job.worker.session.create(job.surveyed.relation, content, await job.existing())), kind };
    },
  };
}

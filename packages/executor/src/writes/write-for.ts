// Picks a node's materialization.
import { WhorlError } from "@whorl/core";
import { throwIfRefused } from "@whorl/survey";
import { incrementalWrite } from "../incremental/write.ts";
import type { Job } from "../lifecycle/job.ts";
import { snapshotWrite } from "../snapshot/write.ts";
import { sourceWrite } from "../sources/source-write.ts";
import { customWrite } from "./custom.ts";
import { externalWrite } from "./external.ts";
import { keptWrite } from "./kept.ts";
import { seedWrite, tableWrite, viewWrite } from "./replace.ts";
import type { Write } from "./write.ts";

const BUILT_IN: Readonly<Record<string, (job: Job) => Write>> = {
  table: (job) => tableWrite(job),
  view: (job) => viewWrite(job, "view"),
  incremental: (job) => incrementalWrite(job),
  external: externalWrite,
  materialized_view: (job) => viewWrite(job, "materialized_view"),
};

export function writeFor(job: Job): Write {
  const { node } = job;
  throwIfRefused(job.surveyed);
  if (node.resource_type === "source" && node.whorl.load) return sourceWrite(job, node, node.whorl.load);
  if (job.worker.request.renderer.customMaterialization(node)) return customWrite(job);
  if (job.surveyed.action.kind !== "skip" && job.surveyed.action.write === "keep") return keptWrite(job);
  if (node.resource_type === "seed") return seedWrite(job, node);
  if (node.resource_type === "snapshot") return snapshotWrite(job);
  const name = String(node.config.materialized);
  const write = Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
  if (write) return write(job);
  throw new WhorlError("UNKNOWN_MATERIALIZATION", `There is no materialization '${name}'`, {
    place: node.whorl,
    hint: `Use one of ${[...Object.keys(BUILT_IN), "ephemeral"].join(", ")}, or define it in a macro file.`,
  });
}

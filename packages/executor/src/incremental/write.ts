// dbt's incremental materialization: a table the first time, and after that a delta for each run.
import type { Relation } from "@whorl/core";
import { findColumn } from "@whorl/dialects";
import { hasCursor } from "@whorl/survey";
import { cursorWrite } from "../cursor/write.ts";
import type { Job } from "../lifecycle/job.ts";
import { contentOf, replacing, tableWrite } from "../writes/replace.ts";
import type { Staged, Write } from "../writes/write.ts";
import { isTooLargeToChecksum } from "./counting.ts";
import { applyDelta, type Delta, deltaOf, fillDelta, outcomeOf, previewDelta } from "./delta.ts";
import { dryWrite } from "./guard.ts";
import { checkKeys, forLaterRuns, keyOf, keyParts } from "./keys.ts";
import { isRepeat } from "./repeat.ts";
import { type Strategy, strategyOf } from "./strategy.ts";

function wholeWrite(job: Job, { isKeyed }: Strategy): Write {
  if (!isKeyed) return tableWrite(job);
  const { session } = job.worker;
  const content = (): ReturnType<typeof contentOf> => contentOf(job, "table");
  const write = replacing(
    job,
    async (table: Relation, existing) => {
      const outcome = await session.create(table, await content(), existing);
      const columns = await session.columns(table);
      const key = forLaterRuns(job, () => keyOf(job, columns));
      // An expression that the engine refused would fail the build.
      if (key?.parts.every((part) => findColumn(columns, part))) await checkKeys(job, table, key);
      return outcome;
    },
    content,
  );
  return { ...tableWrite(job), ...write };
}

function deltaWrite(job: Job, strategy: Strategy): Write {
  const { relation } = job.surveyed;
  let last: Delta | undefined;
  const make = async (): Promise<Delta> => deltaOf(job, strategy, await fillDelta(job, job.sql), relation);
  const stage = async (): Promise<Staged> => {
    last = await make();
    return { override: await outcomeOf(job, last), table: last.change.delta };
  };
  return {
    // Staging a macro's work takes a copy of the table, which only an audit is worth.
    stage: strategy.macro && job.audits.length === 0 ? undefined : stage,
    preview: () => previewDelta(job, strategy, job.sql),
    async publish(staged) {
      const delta = (staged && last) || (await make());
      job.phase = "promote";
      const changed = !(await isRepeat(job, delta)) && (await applyDelta(job, delta));
      const withoutChecksum = await isTooLargeToChecksum(job, relation, delta.rows);
      return { kind: "table", code: "OK", rowsAffected: delta.rows, changed, withoutChecksum };
    },
  };
}

function writeOf(job: Job, strategy: Strategy): Write {
  if (hasCursor(job.node)) return cursorWrite(job, strategy);
  if (!job.surveyed.incremental) return wholeWrite(job, strategy);
  return job.surveyed.action.kind !== "skip" && job.surveyed.action.write === "validate"
    ? dryWrite(job)
    : deltaWrite(job, strategy);
}

export function incrementalWrite(job: Job): Write {
  const isWhole = !job.surveyed.incremental && !hasCursor(job.node);
  const strategy = isWhole ? forLaterRuns(job, () => strategyOf(job)) : strategyOf(job);
  if (!strategy) return tableWrite(job);
  if (strategy.name === "append" && !job.node.config.incremental_strategy && keyParts(job).length > 0) {
    const text = `${job.node.name} has a unique_key, but this engine's default strategy is append, which ignores it. Set incremental_strategy.`;
    job.warn("IgnoredKey", text);
  }
  const write = writeOf(job, strategy);
  const report = write.report?.bind(write);
  write.report = (promoted) => ({ note: strategy.name.replace("+", "_"), ...report?.(promoted) });
  return write;
}

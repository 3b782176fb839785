// Carries out a change: into a staging table, or on its relation.
import type { Outcome, Relation, RelationKind } from "@whorl/core";
import type { Change, NewRows, Written } from "@whorl/materialize";
import type { Work } from "./node-work.ts";

type UnwrittenRows = Exclude<NewRows, { from: "table" }>;

const TABLE: Written = { kind: "table", code: "OK" };

/** The work table that holds the change's new rows, where it has one. */
export function workTableOf(change: Change): Relation | undefined {
  if (change.kind === "replace") return change.rows.from === "table" ? change.rows.table : undefined;
  return "table" in change ? change.table : undefined;
}

async function fill(work: Work, rows: UnwrittenRows, table: Relation, existing?: RelationKind): Promise<Outcome> {
  const { session } = work;
  if (rows.from === "query") {
    const outcome = await session.create(table, rows.content, existing);
    await rows.check?.(table);
    return outcome;
  }
  const { columns, batches, csv, config } = rows;
  await session.createEmpty(table, columns, existing, config);
  const copying = csv && session.copyCsv?.(table, columns, csv);
  return { code: "INSERT", rowsAffected: await (copying ?? session.insertRows(table, columns, batches)) };
}

/** The same change, with a new table's rows written to a staging table. */
export async function stageChange(work: Work, change: Change): Promise<Change> {
  if (change.kind !== "replace" || change.rows.from === "table") return change;
  const { rows } = change;
  if (rows.from === "file") {
    const table = await work.workTable("stage");
    const facts = { ...(await fill(work, rows, table)), ...change.facts };
    return {
      ...change,
      rows: { from: "table", table, content: { kind: "table", sql: "", config: rows.config } },
      facts,
    };
  }
  const { table, outcome } = await work.stageQuery("stage", rows.content);
  await rows.check?.(table);
  return { ...change, rows: { from: "table", table, content: rows.content }, facts: { ...outcome, ...change.facts } };
}

/** `existing` gives what stands under the relation's name. Undefined where there is nothing to record. */
export async function applyChange(
  work: Work,
  change: Change,
  relation: Relation,
  existing: () => Promise<RelationKind | undefined>,
): Promise<Written | undefined> {
  const { history, checks } = work.worker;
  if (checks.dialect.key(relation) === checks.dialect.key(work.relation)) await history.beforeChange(work, change);
  return carryOut(work, change, relation, existing);
}

async function carryOut(
  work: Work,
  change: Change,
  relation: Relation,
  existing: () => Promise<RelationKind | undefined>,
): Promise<Written | undefined> {
  const { session, request } = work.worker;
  const { facts } = change;
  switch (change.kind) {
    case "none":
      return facts && { ...TABLE, ...facts };
    case "view": {
      const { content, create } = change;
      const old = await existing();
      return { ...(await (create ? create(old) : session.create(relation, content, old))), kind: content.kind };
    }
    case "function":
      await session.defineFunction?.(relation, change.definition);
      return { kind: "function", code: "CREATE FUNCTION" };
    case "delta": {
      if (change.reshaping) await carryOut(work, change.reshaping, relation, existing);
      let changed = facts?.changed;
      for (const sql of change.statements) if ((await session.run(sql)).rowsAffected !== 0) changed = true;
      if (change.replacement && (await session.replaceRows?.(change.replacement))) changed = true;
      return { ...TABLE, ...facts, changed };
    }
    case "opaque": {
      const written = await change.run();
      return written && { ...written, ...facts };
    }
    case "replace": {
      const { rows } = change;
      if (rows.from === "table") {
        await session.promote(rows.table, relation, await existing(), rows.content);
        work.consumed(rows.table);
        return { ...TABLE, ...facts };
      }
      // A file's rows come in several statements, between which readers must not see the table.
      if (rows.from === "file" && !request.engine.can.replaceInPlace)
        return carryOut(work, await stageChange(work, change), relation, existing);
      return { ...TABLE, ...(await fill(work, rows, relation, await existing())), ...facts };
    }
  }
}

/** For a table that the state cache does not follow: a work table, or one that this write has changed already. */
export function applyToTable(work: Work, change: Change, table: Relation): Promise<Written | undefined> {
  return applyChange(work, change, table, async () => (await work.worker.session.find(table))?.kind);
}

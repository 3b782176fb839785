// The check after a read, for tables whose writes the engine does not count: their versions are taken again.
import type { Relation } from "@whorl/core";
import type { ReadSession } from "@whorl/warehouse";
import type { InputVersions } from "./input-versions.ts";
import type { SurveyScope } from "./scope.ts";

/** The tables that a node or a check reads, and `Versions.epoch` when their versions were taken. */
export interface TablesRead extends Pick<InputVersions, "leaves" | "observed"> {
  readonly epoch: number;
}

/** Those of these built tables that no longer have the stamp that they had. It takes an engine whose stamps are versions. */
async function withOtherStamps(
  { context, state }: SurveyScope,
  session: ReadSession,
  tables: readonly Relation[],
): Promise<Relation[]> {
  if (!context.engine.can.exactStamps || !session.tableVersions || tables.length === 0) return [];
  const together = await session.tableVersions(tables);
  const changed: Relation[] = [];
  for (const [at, table] of tables.entries()) {
    const now = together[at] ?? (await session.tableVersion(table));
    if (!("version" in now)) continue;
    const known = now.isChecksum ? state.record(table)?.checksum : state.entry(table)?.stamp;
    if (known !== undefined && known !== now.version) changed.push(table);
  }
  return changed;
}

/** `SourceVersions` then knows which sources have been written. This gives the built tables that have. */
export async function measureAgain(
  survey: SurveyScope,
  session: ReadSession,
  readers: readonly TablesRead[],
): Promise<Relation[]> {
  const { context, state, versions } = survey;
  const { key } = context.engine.dialect;
  const uncounted = readers.flatMap(({ leaves, observed }) =>
    leaves.filter((leaf) => !observed?.some(({ relation }) => relation === leaf)),
  );
  const tables = [...new Map(uncounted.map((leaf) => [key(leaf), leaf])).values()];
  if (tables.length === 0) return [];
  const sources = tables.filter((table) => versions.sources.has(table) || !state.record(table));
  const built = tables.filter((table) => !sources.includes(table));
  await state.refresh(session, built);
  versions.forget(tables);
  if (readers.length > 1) await versions.sources.measureTogether(session, sources);
  for (const source of sources) await versions.sources.of(session, source);
  const changed = new Set((await withOtherStamps(survey, session, built)).map(key));
  return uncounted.filter((leaf) => changed.has(key(leaf)));
}

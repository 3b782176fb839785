// A managed source's write. Its loader runs once, before the promotion; all that follows works from a table of its rows.
import type { LoadSettings, SourceNode } from "@whorl/core";
import { changeStatements, outcomeQuery } from "@whorl/dialects";
import { dataFile, fileVersion, type Greatest, greater } from "@whorl/loaders";
import { isStoredHashOf } from "@whorl/survey";
import type { Job } from "../lifecycle/job.ts";
import type { Request } from "../request.ts";
import type { Write, Written } from "../writes/write.ts";
import { type Intake, intakeOf } from "./intake.ts";
import { type Carried, declaredColumns, Load, named } from "./load.ts";
import { cursorOf } from "./loader-context.ts";
import { type Effect, effectOf } from "./strategy.ts";

/** Past this, a checksum costs more than it could save: a load knows by itself whether it changed a row. */
const CHECKSUM_ROWS = 500_000;

interface Prepared {
  readonly load: Load;
  readonly effect: Effect;
  readonly carried: Carried;
}

/** Undefined for a script, which has to be run. */
export function versionOfFile({ project, cache }: Request, { format, path }: LoadSettings): string | undefined {
  if (format === "script") return undefined;
  return fileVersion(dataFile(project.dir, path), format === "parquet" ? "bytes" : "text", cache);
}

function carriedAfter(load: Load, intake: Intake, before: Greatest | undefined): Carried {
  const { strategy, cursor = "" } = load.settings;
  const isFresh = strategy === "replace";
  const unseen = isFresh ? [] : (load.carried.untyped ?? []).filter((name) => !named(intake.columns, name));
  const column = named([...intake.columns, ...load.held], cursor)?.name;
  const value = greater(isFresh ? undefined : before, intake.greatest);
  return {
    untyped: [...unseen, ...intake.untyped],
    cursor: column !== undefined && value !== undefined ? { column, value } : undefined,
  };
}

async function prepare(job: Job, node: SourceNode, settings: LoadSettings): Promise<Prepared> {
  const { request, session } = job.worker;
  const { empty, reload } = request.invocation;
  const { incremental, relation } = job.surveyed;
  const held = incremental ? await session.columns(relation) : [];
  const load = new Load(job, node, settings, held, await declaredColumns(job, node));
  const file = versionOfFile(request, settings);
  // Whatever else has changed, a file is appended once.
  const isAppended =
    settings.strategy === "append" && file !== undefined && isStoredHashOf(load.carried.file, file) && !reload;
  if ((empty && incremental) || isAppended) return { load, effect: { kind: "none" }, carried: load.carried };

  const cursor = settings.format === "script" ? await cursorOf(load) : undefined;
  const intake = await intakeOf(load, cursor);
  if (!intake) {
    const text = "The loader gave no rows, so there is no table yet. List the source's columns to have an empty one";
    request.emit({ kind: "warning", name: "SourceReading", text, place: { file: settings.path } });
    return { load, effect: { kind: "none" }, carried: {} };
  }
  if (empty) {
    const table = await load.emptyTable("stage", intake.columns);
    return { load, effect: { kind: "whole", table, count: 0 }, carried: {} };
  }
  return { load, effect: await effectOf(load, intake), carried: { ...carriedAfter(load, intake, cursor), file } };
}

async function publish({ load, effect, carried }: Prepared): Promise<Written | undefined> {
  const { job, session, dialect, target, settings, held } = load;
  if (effect.kind === "none" && held.length === 0) return undefined;
  job.phase = "promote";
  if (effect.kind === "whole") await session.promote(effect.table, target, await job.existing());
  if (effect.kind === "change") for (const sql of changeStatements(dialect, effect.change)) await session.run(sql);
  const size = await load.count(`(select 1 as one from ${dialect.name(target)} limit ${CHECKSUM_ROWS + 1}) as sample`);
  return {
    kind: "table",
    code: "LOAD",
    rowsAffected: effect.kind === "none" ? 0 : effect.count,
    changed: effect.kind !== "none",
    converged: settings.format !== "script",
    withoutChecksum: size > CHECKSUM_ROWS,
    carried,
  };
}

export function sourceWrite(job: Job, node: SourceNode, settings: LoadSettings): Write {
  let preparing: Promise<Prepared> | undefined;
  const prepared = (): Promise<Prepared> => {
    job.phase = "load";
    preparing ??= prepare(job, node, settings);
    return preparing;
  };
  const mayRepeat = settings.strategy === "append" && !settings.cursor && settings.format !== "script";
  const twice =
    "This engine has no transactions: a build that is killed just after it appends the file appends it again.";
  return {
    caveats: mayRepeat && !job.worker.request.engine.can.transactions ? [twice] : [],
    prepare: async () => void (await prepared()),
    async stage() {
      const { load, effect } = await prepared();
      if (effect.kind === "none") return { override: { kind: "relation", relation: load.target } };
      if (effect.kind === "whole")
        return { override: { kind: "relation", relation: effect.table }, table: effect.table };
      const sql = outcomeQuery(load.dialect, effect.change, { before: load.held, after: load.held });
      return { override: { kind: "query", sql }, table: effect.change.delta };
    },
    publish: async () => publish(await prepared()),
    report: () => ({ note: settings.strategy }),
  };
}

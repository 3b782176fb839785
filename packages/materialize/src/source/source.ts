// A managed source. Its loader runs once, outside any transaction; all that follows works from a work table of its rows.
import type { LoadSettings, SourceNode } from "@whorl/core";
import { dataFile, fileVersion, type Greatest, greater } from "@whorl/loaders";
import { isStoredHashOf } from "@whorl/state";
import type { Build, BuildContext } from "../build.ts";
import { type Change, withFacts } from "../change.ts";
import { checksumLimitAfter } from "../history/counting.ts";
import { emptyWorkTable } from "../history/retyping.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { type Intake, intakeOf } from "./intake.ts";
import { type Carried, type Load, loadOf, named, warnOfReading } from "./load.ts";
import { cursorOf } from "./loader-context.ts";
import { changeFor, NO_CHANGE, replacedBy } from "./strategy.ts";

/** Undefined for a script, which has to be run. */
export function versionOfFile({ project, cache }: BuildContext, { format, path }: LoadSettings): string | undefined {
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

async function runLoad(load: Load): Promise<Change> {
  const { settings, held } = load;
  const { empty, reload } = load.invocation;
  // A load knows by itself whether it changed a row, so a large table is not worth a checksum.
  const facts = { code: "LOAD", converged: settings.format !== "script", checksumLimit: checksumLimitAfter(0) };
  const carrying = (change: Change, carried: Carried): Change =>
    change.kind === "none" && held.length === 0 ? { kind: "none" } : withFacts(change, { ...facts, carried });

  const file = versionOfFile(load, settings);
  // Whatever else has changed, a file is appended once.
  const isAppended =
    settings.strategy === "append" && file !== undefined && isStoredHashOf(load.carried.file, file) && !reload;
  if ((empty && load.surveyed.incremental) || isAppended) return carrying(NO_CHANGE, load.carried);

  const cursor = settings.format === "script" ? await cursorOf(load) : undefined;
  const intake = await intakeOf(load, cursor);
  if (!intake) {
    warnOfReading(
      load,
      "The loader gave no rows, so there is no table yet. List the source's columns to have an empty one",
    );
    return carrying(NO_CHANGE, {});
  }
  if (empty) return carrying(replacedBy(await emptyWorkTable(load, "stage", intake.columns), 0), {});
  return carrying(await changeFor(load, intake), { ...carriedAfter(load, intake, cursor), file });
}

export function managedSource(build: Build, node: SourceNode, settings: LoadSettings): Materialization {
  let loading: Promise<Change> | undefined;
  const change = (): Promise<Change> => {
    loading ??= loadOf(build, node, settings).then(runLoad);
    return loading;
  };
  const mayRepeat = settings.strategy === "append" && !settings.cursor && settings.format !== "script";
  const twice =
    "This engine has no transactions: a build that is killed just after it appends the file appends it again.";
  return materialization({
    note: settings.strategy,
    caveats: mayRepeat && !build.dialect.traits.hasTransactions ? [twice] : [],
    preview: async () => [],
    prepare: async () => void (await change()),
    change,
  });
}

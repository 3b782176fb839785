// The key and the cursor of the rows that a load brings.

import { type Column, didYouMean, WhorlError } from "@whorl/core";
import type { Key } from "@whorl/dialects";
import { countRows } from "../history/counting.ts";
import { faultyKeys } from "../history/keys.ts";
import { emptyWorkTable } from "../history/retyping.ts";
import type { Intake } from "./intake.ts";
import { columnList, type Load, named } from "./load.ts";

export function columnNamed({ settings }: Load, { columns }: Intake, name: string, role: string): Column {
  const column = named(columns, name);
  if (column) return column;
  const names = columns.map((each) => each.name);
  const hint = didYouMean(name, names) ?? `They have ${names.slice(0, 20).join(", ")}.`;
  const place = { file: settings.path };
  throw new WhorlError("NO_SUCH_COLUMN", `The rows have no column '${name}', which is the ${role}`, { place, hint });
}

/** Without a `unique_key`, `delete+insert` goes by the cursor. */
export function loadKey(load: Load, intake: Intake): Key {
  const { uniqueKey, cursor = "" } = load.settings;
  const columns = (uniqueKey.length > 0 ? uniqueKey : [cursor]).map((name) =>
    columnNamed(load, intake, name, "unique_key"),
  );
  return { parts: columns.map(({ name }) => load.dialect.quote(name)), nullSafe: false };
}

/** A row without its key or cursor would be added again by every load. */
export async function refuseNulls(
  load: Load,
  { table }: Intake,
  parts: readonly string[],
  role: string,
): Promise<void> {
  const rows = `${load.dialect.name(table)} where ${parts.map((part) => `${part} is null`).join(" or ")}`;
  const count = await countRows(load, rows);
  if (count === 0) return;
  const text = `The ${role} (${parts.join(", ")}) is null in ${count} of the rows`;
  throw new WhorlError("NULL_KEY", text, {
    place: { file: load.settings.path },
    hint: `See them: select * from ${rows}`,
  });
}

/** Of the rows with one key, a merge takes that with the greatest cursor. Equal rows count once. */
export async function withOneRowPerKey(load: Load, intake: Intake, key: Key): Promise<Intake> {
  const { session, dialect, settings } = load;
  if (!(await faultyKeys(load, intake.table, key)).repeated) return intake;
  const names = columnList(load, intake.columns);
  let rows = dialect.name(intake.table);
  if (settings.cursor) {
    const cursor = dialect.quote(columnNamed(load, intake, settings.cursor, "cursor").name);
    const rank = `rank() over (partition by ${key.parts.join(", ")} order by ${cursor} desc nulls last)`;
    rows = `(select ${names}, ${rank} as _whorl_rank from ${rows}) as ranked where _whorl_rank = 1`;
  }
  const table = await emptyWorkTable(load, "latest", intake.columns);
  await session.run(`insert into ${dialect.name(table)} (${names}) select distinct ${names} from ${rows}`);
  const latest = { ...intake, table, count: await countRows(load, dialect.name(table)) };
  const { repeated } = await faultyKeys(load, table, key);
  if (!repeated) return latest;
  throw new WhorlError("DUPLICATE_KEY", `Rows that differ have the same unique_key: ${repeated}`, {
    place: { file: settings.path },
    hint: "Give one row for each key, or a cursor that says which is the latest. delete+insert keeps them all.",
  });
}

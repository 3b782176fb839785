// Promotion that keeps the table and changes its rows. Views, grants and indexes stay, and readers go on reading.
import { postgres } from "@whorl/dialects";
import { StatementError } from "../../statement-error.ts";
import { BRIEFLY, PATIENTLY, whenFree } from "../locks.ts";
import { localName } from "../names.ts";
import { stateOf } from "../results.ts";
import { attach, noteLoss, releasing, removal, restoring } from "./attachments.ts";
import { type Dependent, detach, lockDependents, obstacle, Repointing } from "./dependents.ts";
import { attachmentsOf, type OutlineColumn } from "./outline.ts";
import type { PendingSwap } from "./replacement.ts";

const { quote } = postgres;
const DANGLING_KEY = "23503";

/** `truncate` would make readers wait, and show an empty table to those with an older snapshot. */
export async function refill({ connection, staging, target, staged, old }: PendingSwap): Promise<void> {
  const name = localName(target);
  const columns = staged.columns.map((column) => quote(column.name)).join(", ");
  const copy = `insert into ${name} ${columns && `(${columns})`} select ${columns} from ${localName(staging)}`;
  const last = [`drop table ${localName(staging)}`, `analyze ${name}`];
  await whenFree(connection, [name], PATIENTLY, `lock table ${name} in share row exclusive mode`);
  if (old.references.length === 0) return connection.run(`delete from ${name}`, copy, ...last);

  if (old.references.every(({ inert }) => inert)) {
    // Foreign keys are checked as a statement ends, and by then their rows are back.
    const both = `with gone as (delete from ${name} returning 1) ${copy} where (select count(*) from gone) >= 0`;
    const refusal = await connection.attempt(() => connection.run(both, ...last));
    if (!(refusal instanceof StatementError)) return;
    if (stateOf(refusal) !== DANGLING_KEY) throw refusal;
  }
  const tables = [name, ...old.references.map(({ table }) => table)];
  await whenFree(connection, tables, BRIEFLY, () => connection.run(...releasing(old.references)));
  await connection.run(`delete from ${name}`, copy, ...restoring(old.references), ...last);
}

function lacking(columns: readonly OutlineColumn[], among: readonly OutlineColumn[]): OutlineColumn[] {
  return columns.filter(({ name, type }) => !among.some((other) => other.name === name && other.type === type));
}

function noteOrder({ connection, target, staged, old }: PendingSwap, stranger: Dependent): void {
  const gone = lacking(old.columns, staged.columns);
  const order = [...old.columns.filter((column) => !gone.includes(column)), ...lacking(staged.columns, old.columns)];
  if (order.every(({ name }, at) => name === staged.columns[at]?.name)) return;
  const text = `${localName(target)} keeps its old order of columns, with new ones last, because ${stranger.owner}'s view ${localName(stranger.relation)} reads it.`;
  connection.server.options.emit({ kind: "log", level: "info", text });
}

async function changeColumns({ connection, target, staged, old, alternatives }: PendingSwap): Promise<void> {
  const alter = `alter table ${localName(target)}`;
  const gone = lacking(old.columns, staged.columns);
  const isAffected = ({ columns }: Dependent): boolean => gone.some(({ name }) => columns.includes(name));
  const views = await lockDependents(connection, old.oid);
  const stranger = views.find((view) => isAffected(view) && !view.ours);
  if (stranger) {
    const changed = gone.filter(({ name }) => stranger.columns.includes(name)).map(({ name }) => name);
    throw obstacle(
      stranger,
      target,
      `it belongs to ${stranger.owner} and reads ${changed.join(", ")}, which would be dropped or change type`,
    );
  }
  for (const view of views.filter(isAffected)) {
    if (view.materialized) throw obstacle(view, target, "it reads a column that would be dropped or change type");
    await detach(connection, view);
  }
  // A change of type would rewrite the table, which older snapshots then see as empty.
  await connection.run(
    ...gone.map(({ name }) => `${alter} drop ${quote(name)}`),
    ...lacking(staged.columns, old.columns).map(({ name, type }) => `${alter} add ${quote(name)} ${type}`),
  );
  await new Repointing(connection, target, alternatives).run(views, isAffected);
}

/** For a table under another owner's view, which cannot be pointed at a new one. If a column changes, readers wait. */
export async function alterAndRefill(replacement: PendingSwap, stranger: Dependent): Promise<void> {
  const { connection, target, staged, old, contracted, isStale } = replacement;
  const name = localName(target);
  const before = await attachmentsOf(connection.ask, old.oid);
  const surplus = before.filter((each) => (contracted && each.kind === "constraint") || isStale(each));
  const optional = old.columns.filter(
    (column) => column.required && staged.columns.some((each) => each.name === column.name && !each.required),
  );
  await whenFree(connection, [name], BRIEFLY, async () => {
    await connection.run(
      ...surplus.map((each) => removal(each, target)),
      ...optional.map((column) => `alter table ${name} alter ${quote(column.name)} drop not null`),
    );
    await changeColumns(replacement);
  });
  noteOrder(replacement, stranger);
  await refill(replacement);

  const left = new Set((await attachmentsOf(connection.ask, old.oid)).map((each) => each.name));
  for (const each of before.filter((attachment) => !left.has(attachment.name) && !surplus.includes(attachment))) {
    if (!(await attach(connection, each, target))) noteLoss(connection, each, target);
  }
  await connection.run(
    ...staged.constraints.map(({ definition }) => `alter table ${name} add ${definition}`),
    ...staged.columns
      .filter(({ required }) => required)
      .map((each) => `alter table ${name} alter ${quote(each.name)} set not null`),
  );
}

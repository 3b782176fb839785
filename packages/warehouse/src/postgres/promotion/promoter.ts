// Chooses how each staged relation is published.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import type { Content } from "../../engine.ts";
import { texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";
import { isHeld } from "../attachments/hook-views.ts";
import { attachedTo } from "../attachments/listing.ts";
import { EMPTY_MARK, marking } from "../attachments/marks.ts";
import { Ownership } from "../attachments/ownership.ts";
import { BRIEFLY, whenFree } from "../locks.ts";
import { localName, storedIdentifier, storedSchema } from "../names.ts";
import { stateOf } from "../results.ts";
import { giveNames } from "./constraint-names.ts";
import { type Dependent, dependentsOf, obstacle, redefinition, renameTo } from "./dependents.ts";
import { haveSameColumns, type Outline, outlinesOf } from "./outline.ts";
import type { Pending } from "./pending.ts";
import { outgoing, refill } from "./refill.ts";
import { awaitsLogging, contractOf, fitsAsItIs, type Replacement } from "./replacement.ts";
import { CHANGED_COLUMNS } from "./repointing.ts";
import { tieOf } from "./ties.ts";

async function promoteFirst(
  { connection }: Pending,
  staged: Outline,
  names: Pick<Replacement, "staging" | "target" | "content">,
): Promise<void> {
  if (awaitsLogging({ staged, content: names.content }))
    await connection.run(`alter table ${localName(names.staging)} set logged`);
  const named = (await giveNames(connection, staged, names)) ? await attachedTo(connection, staged.oid) : staged;
  const hooks = [...new Ownership(connection, named).keysOf(contractOf(named)), ...(staged.mark?.hooks ?? [])];
  const renaming = renameTo(names.staging, storedIdentifier(names.target));
  connection.report?.(renaming);
  await connection.send(`${renaming}; ${marking(names.target, { ...EMPTY_MARK, hooks })}`);
}

async function hasSameQuery({ connection, staged, old }: Replacement): Promise<boolean> {
  const [same] = await texts(connection.ask, `select pg_get_viewdef(${staged.oid}) = pg_get_viewdef(${old.oid})`);
  return same === "true" && haveSameColumns(staged, old);
}

/** The published view stays, without what the project attached to it. */
async function keepView(replacement: Replacement): Promise<void> {
  const { connection, removals, staging, target, old, owners } = replacement;
  await connection.send(`drop ${old.kind.replace("_", " ")} ${localName(staging)}`);
  await removals.add(old, outgoing(replacement));
  if (old.ours) await connection.send(marking(target, { ...owners.rebuilt([]), repointed: owners.mark.repointed }));
}

/** For a view under another owner's: a plain one can gain columns, and a materialized one can be refreshed. */
async function changeInPlace(pending: Pending, replacement: Replacement, stranger: Dependent): Promise<void> {
  const { connection, target, staged, old, content } = replacement;
  const name = localName(target);
  const canChange =
    old.kind === "view" ? content : old.kind === "materialized_view" && (await hasSameQuery(replacement));
  if (staged.kind !== old.kind || !canChange) throw obstacle(stranger, target);
  await keepView(replacement);
  await pending.publishAll();
  const [options] = await texts(
    connection.ask,
    `select array_to_string(reloptions, ', ') from pg_class where oid = ${old.oid}`,
  );
  const statement =
    content && old.kind === "view"
      ? redefinition({ relation: target, options: options ?? null }, content.sql)
      : `refresh materialized view ${name}`;
  await whenFree(connection, [name], BRIEFLY, () => connection.run(statement)).catch((error: unknown) => {
    throw stateOf(error) === CHANGED_COLUMNS ? obstacle(stranger, target) : error;
  });
}

async function replace(pending: Pending, replacement: Replacement): Promise<void> {
  const { connection, target, staged, old, content } = replacement;
  const above = await dependentsOf(connection, [old.oid]);
  const hooked = await pending.hookViews.retire(target, above);
  if (old.kind === "view" && staged.kind === "view" && content && haveSameColumns(staged, old)) {
    // A view whose query is the same is left alone, and so are its readers.
    if (!(await hasSameQuery(replacement))) pending.redefine(old, content.sql);
    return keepView(replacement);
  }
  const views = above.filter(({ reads }) => reads.includes(old.oid));
  const stranger = views.find(({ ours }) => !ours);
  const tie = old.kind === "table" && staged.kind === "table" && (await tieOf(replacement, stranger));
  if (tie && !haveSameColumns(staged, old)) await pending.hookViews.drop([target]);
  if (tie) return refill(replacement, tie);
  if (stranger) return changeInPlace(pending, replacement, stranger);
  // A swap would have to fill a materialized view again, with rows that its own audits have not seen. A hook makes its own anew.
  const keepsRows = (view: Dependent): boolean =>
    view.materialized && (!hooked.includes(view) || isHeld(view.oid, above));
  if (fitsAsItIs(replacement) && views.some(keepsRows)) return refill(replacement);
  pending.swap(replacement);
}

/** Call it in a transaction. `content` is what `staging` was made from. True where a relation was replaced. */
export async function promote(
  pending: Pending,
  staging: Relation,
  target: Relation,
  content: Content | undefined,
): Promise<boolean> {
  const { connection, removals, alternatives } = pending;
  await pending.publish(target);
  if (storedSchema(staging) !== storedSchema(target)) {
    await connection.run(`alter table ${localName(staging)} set schema ${postgres.quote(storedSchema(target))}`);
    return promote(pending, { ...target, identifier: staging.identifier }, target, content);
  }
  const [staged, old] = await outlinesOf(connection, staging, target);
  if (!staged) throw new StatementError(`the staging table ${localName(staging)} is gone`, "");
  const names = { staging, target, content };
  if (old)
    await replace(pending, {
      connection,
      removals,
      alternatives,
      ...names,
      staged,
      old,
      owners: new Ownership(connection, old),
    });
  else await promoteFirst(pending, staged, names);
  return old !== undefined;
}

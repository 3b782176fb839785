// Points views at the relations that have taken the place of those that they read. One whose columns change is made anew.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { trimStatement } from "@whorl/sql";
import type { ViewQueries } from "../../engine.ts";
import { records } from "../../shared/rows.ts";
import type { StatementError } from "../../statement-error.ts";
import { type Attachment, attachAll, type Holder, hasIndex, removal, renaming } from "../attachments/attachment.ts";
import { type Attached, attachedTo } from "../attachments/listing.ts";
import { EMPTY_MARK, MARK, marking, parseMark } from "../attachments/marks.ts";
import type { Connection } from "../connection.ts";
import { isLockRefusal } from "../locks.ts";
import { besides, localName, oidOf, passingName } from "../names.ts";
import { stateOf } from "../results.ts";
import { VIEW_RULE, VIEW_STATE } from "../stamps.ts";
import { wordsOf } from "../statement.ts";
import { type Dependent, obstacle, redefinition, renameTo } from "./dependents.ts";

export const CHANGED_COLUMNS = "42P16";

/** Frees the names that a relation holds in its schema, for the one that is to replace it. No reader waits for that. */
export function freeingNames(old: Attached): string[] {
  return old.attachments.flatMap((each) => {
    if (each.kind === "statistics") return removal(each, old);
    return hasIndex(each) ? renaming(each, old.relation, passingName()) : [];
  });
}

/** Default privileges may have given a new relation grants that were revoked from the old. */
export async function revokeAll(connection: Connection, heir: Attached): Promise<void> {
  await connection.run(...heir.attachments.filter(({ kind }) => kind === "grant").map((each) => removal(each, heir)));
}

/** Makes a view like `view`, with all that is attached to it, under a passing name. */
export async function remake(connection: Connection, view: Dependent, query: string): Promise<Relation> {
  const old = await attachedTo(connection, view.oid);
  const heir: Holder = { relation: besides(view.relation), kind: old.kind };
  const name = localName(heir.relation);
  await connection.run(
    `create ${old.kind.replace("_", " ")} ${name} as ${query}${view.materialized ? "\nwith no data" : ""}`,
  );
  await revokeAll(connection, await attachedTo(connection, oidOf(heir.relation)));
  await connection.run(...freeingNames(old));
  await attachAll(
    connection,
    old.attachments.filter((each) => !needsName(each)),
    heir,
    view.relation,
  );
  if (old.mark) await connection.send(marking(heir.relation, old.mark));
  // A refresh runs with the rights of the owner, which it has by now.
  if (view.materialized && view.populated) await connection.run(`refresh materialized view ${name}`, `analyze ${name}`);
  return heir.relation;
}

function needsName({ copied, name }: Attachment): boolean {
  return copied === "after renaming" && name !== "owner";
}

export interface Repointing {
  readonly connection: Connection;
  readonly alternatives: ViewQueries;
  /** By oid, the relations that are going or whose columns change, each with the one that an error is to name. */
  readonly retired: Map<string, Relation>;
  /** By oid, materialized views that were made anew before the locks were taken. */
  readonly remade?: ReadonlyMap<string, Relation>;
}

/** Gives the statement that drops the old view, where it had to be made anew. */
async function define(
  context: Repointing,
  view: Dependent,
  query: string,
): Promise<StatementError | string | undefined> {
  const { connection, remade } = context;
  const { relation, materialized } = view;
  const refusal = materialized ? undefined : await connection.attempt(() => connection.run(redefinition(view, query)));
  if (!materialized && stateOf(refusal) !== CHANGED_COLUMNS) return refusal ?? undefined;
  return connection.attempt(async () => {
    const old = await attachedTo(connection, view.oid);
    const [heir, aside] = [remade?.get(view.oid) ?? (await remake(connection, view, query)), besides(relation)];
    await connection.run(renameTo(relation, aside.identifier), renameTo(heir, relation.identifier));
    await attachAll(connection, old.attachments.filter(needsName), old);
    return `drop ${old.kind.replace("_", " ")} ${localName(aside)}`;
  });
}

async function repointOne(context: Repointing, view: Dependent, target: Relation): Promise<string | undefined> {
  const first = await define(context, view, view.query);
  if (typeof first !== "object") return first;
  if (isLockRefusal(first)) throw first;
  for await (const query of context.alternatives(view.relation)) {
    const next = await define(context, view, trimStatement(query, postgres.syntax));
    if (typeof next !== "object") return next;
    if (isLockRefusal(next)) throw next;
  }
  const [cause = ""] = first.message.split("\n");
  const named = wordsOf(cause);
  throw obstacle(
    view,
    target,
    cause,
    view.columns.filter((column) => named.includes(column)),
  );
}

/**
 * `views` were read before anything was renamed, so their queries name what now stands in its place. `causeOf` gives the
 * relation for whose sake a view must be pointed anew. The result has, by oid, what drops each view that was replaced.
 */
export async function repoint(
  context: Repointing,
  views: readonly Dependent[],
  causeOf: (view: Dependent) => Relation | undefined,
  keepingStamp: readonly Dependent[] = [],
): Promise<Map<string, string>> {
  const { connection } = context;
  const drops = await keepingStamps(connection, keepingStamp, () => redefineAll(context, views, causeOf));
  const isChanged = (view: Dependent): boolean =>
    drops.has(view.oid) ||
    (!keepingStamp.includes(view) && (causeOf(view) !== undefined || view.reads.some((oid) => drops.has(oid))));
  await markRemade(connection, views.filter(isChanged));
  return drops;
}

async function redefineAll(
  context: Repointing,
  views: readonly Dependent[],
  causeOf: (view: Dependent) => Relation | undefined,
): Promise<Map<string, string>> {
  const { connection, retired } = context;
  const drops = new Map<string, string>();
  const direct = views.filter(causeOf);
  // As a rule each keeps its columns, and then one round trip does for all.
  if (direct.every(({ ours, materialized }) => ours && !materialized)) {
    const all = direct.map((view) => redefinition(view, view.query));
    if (all.length === 0 || !(await connection.attempt(() => connection.run(...all)))) return drops;
  }
  for (const view of views) {
    const target = causeOf(view) ?? view.reads.map((oid) => retired.get(oid)).find(Boolean);
    if (!target) continue;
    if (!view.ours) throw obstacle(view, target);
    const drop = await repointOne(context, view, target);
    if (!drop) continue;
    drops.set(view.oid, drop);
    retired.set(view.oid, target);
  }
  return drops;
}

/** Notes that whorl has just given these views their new stamps, so that none is said to be written by someone else. */
async function markRemade(connection: Connection, views: readonly Dependent[]): Promise<void> {
  if (views.length === 0) return;
  const found = await records<"at" | "state" | "mark">(
    connection.ask,
    `select at, ${VIEW_STATE} as state, ${MARK} as mark
     from (values ${views.map(({ relation }, at) => `(${at}, ${oidOf(relation)})`)}) as views (at, oid) join pg_class c on c.oid = views.oid`,
  );
  const marks = found.flatMap(({ at, state, mark }) => {
    const { relation } = views[Number(at)] as Dependent;
    const parsed = parseMark(mark || null, relation);
    return parsed ? marking(relation, { ...parsed, remade: state }) : [];
  });
  if (marks.length > 0) await connection.send(marks.join(";\n"));
}

/** Runs work that points these views anew, and has each keep its stamp, so that none looks written by someone else. */
async function keepingStamps<T>(
  connection: Connection,
  views: readonly Dependent[],
  work: () => Promise<T>,
): Promise<T> {
  if (views.length === 0) return work();
  const read = (rule: string): Promise<Record<"oid" | "rule" | "mark", string>[]> =>
    records(
      connection.ask,
      `select oid, ${rule} as rule, ${MARK} as mark from pg_class c where oid in (${views.map(({ oid }) => oid)})`,
    );
  const before = new Map((await read(VIEW_RULE)).map(({ oid, rule }) => [oid, rule]));
  const result = await work();
  const after = await read("(select min(xmin::text) from pg_rewrite where ev_class = c.oid)");
  const marks = after.flatMap(({ oid, rule, mark }) => {
    const { relation } = views.find((view) => view.oid === oid) as Dependent;
    return marking(relation, {
      ...(parseMark(mark || null, relation) ?? EMPTY_MARK),
      repointed: `${rule}:${before.get(oid)}`,
    });
  });
  await connection.send(marks.join(";\n"));
  return result;
}

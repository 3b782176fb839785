// Gives a relation the comments, grants and indexes that its config asks for, and takes away those that it asked for before.
import { OWN_PREFIX, type Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import type { GrantsAndComments } from "../../engine.ts";
import { commentStatements } from "../../shared/comments.ts";
import { columnsOf } from "../catalog.ts";
import type { Connection } from "../connection.ts";
import {
  applyGrants,
  indexStatement,
  isGranted,
  mayChangeIndexes,
  wantedGrants,
  wantedIndexes,
} from "../grants-and-indexes.ts";
import { oidOf } from "../names.ts";
import { type Attachment, type Holder, isConfigIndex, removal } from "./attachment.ts";
import { type Attached, attachedTo } from "./listing.ts";
import { Ownership } from "./ownership.ts";
import type { Removals } from "./removals.ts";

/** As in dbt, a table that is only added to keeps a grant that its config no longer names. */
const REBUILT_WHOLE = ["table", "view", "materialized_view", "seed"];

function isAskedFor({ config, comment, columnComments = {} }: GrantsAndComments, attachment: Attachment): boolean {
  const { kind, column } = attachment;
  if (kind !== "comment") return isGranted(config, attachment);
  const described = Object.keys(columnComments).map((name) => name.toLowerCase());
  return column === null ? comment !== undefined : described.includes(column.toLowerCase());
}

export function asksForAny(connection: Connection, { relation, kind }: Holder, extras: GrantsAndComments): boolean {
  const { config, comment, columnComments } = extras;
  if (comment !== undefined || columnComments !== undefined) return true;
  return wantedGrants(config).size > 0 || (kind !== "view" && wantedIndexes(connection, relation, config).length > 0);
}

/** Gives what is attached to it afterwards. */
export async function applyGrantsAndComments(
  connection: Connection,
  { relation, kind }: Holder,
  extras: GrantsAndComments,
): Promise<Attached> {
  const columns = extras.columnComments ? await columnsOf(connection.ask, relation) : [];
  await connection.run(...commentStatements(postgres, relation, kind, extras, columns));
  await applyGrants(connection, relation, extras.config);
  const table = await attachedTo(connection, oidOf(relation));
  const owners = new Ownership(connection, table);
  const wanted = table.attachments.filter((each) => isAskedFor(extras, each));
  const isDropped = (each: Attachment): boolean =>
    !wanted.includes(each) && owners.isIn("config", each) && !owners.isIn("hooks", each);
  const dropped = REBUILT_WHOLE.includes(String(extras.config.materialized)) ? table.attachments.filter(isDropped) : [];
  await connection.run(...dropped.map((each) => removal(each, table)));
  await owners.claim(
    "config",
    wanted,
    table.attachments.filter((each) => !dropped.includes(each)),
  );
  return table;
}

/** `table` holds the rows of `relation`. `isReplaced` says that there was such a relation before this build. */
export async function applyIndexes(
  { connection, removals }: { readonly connection: Connection; readonly removals: Removals },
  relation: Relation,
  table: Attached,
  { config }: GrantsAndComments,
  isReplaced: boolean,
): Promise<void> {
  const wanted = wantedIndexes(connection, relation, config);
  const held = table.attachments.filter(isConfigIndex);
  const missing = wanted.filter(({ name }) => !held.some((index) => index.name === name));
  const stale = held.filter(({ name }) => !wanted.some((index) => index.name === name));
  if (missing.length + stale.length === 0) return;
  if (table.kind === "materialized_view" && isReplaced && !mayChangeIndexes(connection, relation, config)) return;
  await connection.run(...missing.map((index) => indexStatement(index, table.relation)));
  // No reader has a staged relation open, and it will have another name by the commit.
  if (table.relation.identifier.startsWith(OWN_PREFIX))
    await connection.run(...stale.map((each) => removal(each, table)));
  else await removals.add(table, stale);
}

// Makes a relation's indexes, constraints, triggers, policies and statistics again on the one that replaces it, and drops them.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { StatementError } from "../../statement-error.ts";
import type { Connection } from "../connection.ts";
import { localName, passingName } from "../names.ts";
import { stateOf } from "../results.ts";
import type { Attachment, ForeignKey } from "./outline.ts";

const { quote } = postgres;
const NO_SUCH_COLUMN = "42703";

export function isIndex({ kind }: Attachment): boolean {
  return kind.endsWith("index");
}

function creation(attachment: Attachment, table: Relation): string {
  const { kind, name, definition } = attachment;
  if (isIndex(attachment)) return `create ${kind} ${quote(name)} on ${localName(table)} ${definition}`;
  return kind === "constraint"
    ? `alter table ${localName(table)} add constraint ${quote(name)} ${definition}`
    : definition;
}

export function removal(attachment: Attachment, table: Relation): string {
  const { kind, name, definition } = attachment;
  // They may be in another schema than their table.
  if (kind === "statistics")
    return definition.replace(/^CREATE STATISTICS ((?:"[^"]*"|[^" ])+).*/s, "drop statistics if exists $1");
  if (isIndex(attachment))
    return `drop index if exists ${localName({ ...table, identifier: name, quoting: undefined })}`;
  return kind === "constraint"
    ? `alter table ${localName(table)} drop constraint if exists ${quote(name)}`
    : `drop ${kind} if exists ${quote(name)} on ${localName(table)}`;
}

export function renaming(attachment: Pick<Attachment, "kind" | "name">, table: Relation, name: string): string {
  return attachment.kind === "constraint"
    ? `alter table ${localName(table)} rename constraint ${quote(attachment.name)} to ${quote(name)}`
    : `alter index ${localName({ ...table, identifier: attachment.name, quoting: undefined })} rename to ${quote(name)}`;
}

/** False where it is on a column that is gone. A policy or a trigger is never left behind. */
export async function attach(connection: Connection, attachment: Attachment, table: Relation): Promise<boolean> {
  const refusal = await connection.attempt(() => connection.run(creation(attachment, table)));
  if (!(refusal instanceof StatementError)) return true;
  if (stateOf(refusal) === NO_SUCH_COLUMN && !["policy", "trigger"].includes(attachment.kind)) return false;
  throw refusal;
}

export function noteLoss({ server }: Connection, { kind, name }: Attachment, table: Relation): void {
  const text = `The ${kind} ${name} of ${localName(table)} is gone with the column that it was on.`;
  server.options.emit({ kind: "log", level: "info", text });
}

/** Builds the indexes and constraints ahead, while their names are still taken. Gives the statements that name them. */
export async function attachAhead(
  connection: Connection,
  attachments: readonly Attachment[],
  heir: Relation,
  target: Relation,
): Promise<string[]> {
  const renamings: string[] = [];
  for (const attachment of attachments) {
    const ahead = { ...attachment, name: passingName() };
    if (await attach(connection, ahead, heir)) renamings.push(renaming(ahead, target, attachment.name));
    else noteLoss(connection, attachment, target);
  }
  return renamings;
}

export function releasing(references: readonly ForeignKey[]): string[] {
  return references.map(({ table, name }) => `alter table ${table} drop constraint ${quote(name)}`);
}

/** The referring table may be waiting for its own turn, so its present rows are not held to the key. */
export function restoring(references: readonly ForeignKey[]): string[] {
  return references.map(
    ({ table, name, definition }) =>
      `alter table ${table} add constraint ${quote(name)} ${definition.replace(/ NOT VALID$/, "")} not valid`,
  );
}

// One thing that is attached to a relation, beyond its columns and rows, and the statements that make and remove it.
import type { Relation, RelationKind } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { StatementError } from "../../statement-error.ts";
import type { Connection } from "../connection.ts";
import { isLockRefusal } from "../locks.ts";
import { localName } from "../names.ts";
import { stateOf } from "../results.ts";

const { quote, literal } = postgres;
const NO_SUCH_COLUMN = "42703";

export interface Attachment {
  /** A setting is whatever one clause of `alter table` gives. A membership is a place in a publication or under a parent table. */
  readonly kind:
    | ("index" | "unique index" | "constraint" | "statistics" | "trigger" | "policy" | "rule")
    | ("grant" | "comment" | "setting" | "membership");
  /** A grant's is its privilege and its grantee. */
  readonly name: string;
  /** The part of its statement that says what it is. For a trigger, a policy or a rule, the whole statement. */
  readonly definition: string;
  /** What removes it, where its name does not tell: a setting's clause, or else a whole statement. */
  readonly undo: string | null;
  /** The column of a grant, a comment or a setting. */
  readonly column: string | null;
  readonly comment: string | null;
  /** When a relation that replaces this one can be given it. `never` ties it to this very table. */
  readonly copied: "before hooks" | "after hooks" | "after renaming" | "never";
  /** Whether the transaction that published the table made it. That tells whose it is where the table has no mark. */
  readonly isOriginal: boolean;
}

export function isIndex({ kind }: Attachment): boolean {
  return kind.endsWith("index");
}

/** Whether it was made for an entry of `indexes`. */
export function isConfigIndex(attachment: Attachment): boolean {
  return isIndex(attachment) && /^whorl_[\da-f]{16}$/.test(attachment.name);
}

export function isPrimaryKey({ kind, definition }: Attachment): boolean {
  return kind === "constraint" && definition.startsWith("PRIMARY KEY");
}

export function isForeignKey({ kind, definition }: Attachment): boolean {
  return kind === "constraint" && definition.startsWith("FOREIGN KEY");
}

/** Whether an index holds its name, which is then taken in the whole schema. */
export function hasIndex(attachment: Attachment): boolean {
  const { kind, definition } = attachment;
  return isIndex(attachment) || (kind === "constraint" && /^(PRIMARY|UNIQUE|EXCLUDE)/.test(definition));
}

/** Whether removing it makes readers wait. */
export function blocksReaders({ kind, definition }: Attachment): boolean {
  return !["grant", "comment", "statistics"].includes(kind) && definition !== "publication";
}

/** Whether a table has no use for both, whatever their names. */
export function areAlike(first: Attachment, second: Attachment): boolean {
  const isUnnamed = isIndex(first) || first.kind === "constraint";
  const [a, b] = [first, second].map(({ definition }) => definition.replace(/ NOT VALID$/, ""));
  return first.kind === second.kind && a === b && (isUnnamed || first.name === second.name);
}

export function isSame(first: Attachment, second: Attachment): boolean {
  return identityOf(first) === identityOf(second);
}

/** No two attachments of a relation share it. */
export function identityOf({ kind, name, column }: Pick<Attachment, "kind" | "name" | "column">): string {
  return JSON.stringify([kind.replace("unique ", ""), name, column]);
}

/** A relation, as the statements below need it. */
export interface Holder {
  readonly relation: Relation;
  readonly kind: RelationKind;
}

function indexName(name: string, table: Relation): string {
  return localName({ ...table, identifier: name, quoting: undefined });
}

/** The privilege with its column, and the grantee. */
function grantParts({ name, column }: Attachment): [string, string] {
  const space = name.indexOf(" ");
  return [`${name.slice(0, space)}${column === null ? "" : ` (${quote(column)})`}`, name.slice(space + 1)];
}

function commenting({ column }: Attachment, { relation, kind }: Holder, text: string): string {
  const table = localName(relation);
  return `comment on ${column === null ? `${kind.replace("_", " ")} ${table}` : `column ${table}.${quote(column)}`} is ${text}`;
}

function bareCreation(attachment: Attachment, holder: Holder): string {
  const { kind, name, definition } = attachment;
  const table = localName(holder.relation);
  switch (kind) {
    case "index":
    case "unique index":
      return `create ${kind} ${quote(name)} on ${table} ${definition}`;
    case "constraint":
      return `alter table ${table} add constraint ${quote(name)} ${definition}`;
    case "statistics":
      return `${definition} from ${table}`;
    case "setting":
      return `alter table ${table} ${definition}`;
    case "comment":
      return commenting(attachment, holder, literal(definition));
    case "grant":
      return `grant ${grantParts(attachment).join(` on ${table} to `)}${definition}`;
    default:
      return definition;
  }
}

export function creation(attachment: Attachment, holder: Holder): string {
  const { kind, name, comment } = attachment;
  const statement = bareCreation(attachment, holder);
  if (comment === null) return statement;
  const { relation } = holder;
  const object = isIndex(attachment)
    ? `index ${indexName(name, relation)}`
    : `${kind} ${quote(name)} on ${localName(relation)}`;
  return `${statement};\ncomment on ${object} is ${literal(comment)}`;
}

export function removal(attachment: Attachment, holder: Holder): string {
  const { kind, name, undo } = attachment;
  const table = localName(holder.relation);
  switch (kind) {
    case "index":
    case "unique index":
      return `drop index if exists ${indexName(name, holder.relation)}`;
    case "constraint":
      return `alter table ${table} drop constraint if exists ${quote(name)}`;
    case "setting":
      return `alter table ${table} ${undo}`;
    case "comment":
      return commenting(attachment, holder, "null");
    case "grant":
      return `revoke ${grantParts(attachment).join(` on ${table} from `)} cascade`;
    default:
      return undo ?? `drop ${kind} if exists ${quote(name)} on ${table}`;
  }
}

/** Renaming an index, and with it its constraint, does not make readers wait. */
export function renaming(attachment: Attachment, table: Relation, name: string): string {
  return hasIndex(attachment)
    ? `alter index ${indexName(attachment.name, table)} rename to ${quote(name)}`
    : `alter table ${localName(table)} rename constraint ${quote(attachment.name)} to ${quote(name)}`;
}

/**
 * Makes each of them, and says which no longer fit the relation that users know as `known`. An index or a constraint that
 * refuses the rows is an error, and so is any loss of a policy, a trigger or a rule.
 */
export async function attachAll(
  connection: Connection,
  attachments: readonly Attachment[],
  holder: Holder,
  known: Relation = holder.relation,
): Promise<void> {
  const all = attachments.map((each) => creation(each, holder));
  const isQuick = all.length > 1 && attachments.every(({ copied }) => copied === "before hooks");
  if (isQuick && !(await connection.attempt(() => connection.run(...all)))) return;
  for (const attachment of attachments) {
    const refusal = await connection.attempt(() => connection.run(creation(attachment, holder)));
    if (!refusal) continue;
    const { kind, name, column } = attachment;
    const what = `${kind} ${name || column} of ${localName(known)}`;
    const isLoss = kind === "setting" ? column !== null || attachment.copied === "after hooks" : false;
    const lacksColumn = stateOf(refusal) === NO_SUCH_COLUMN;
    if (isLockRefusal(refusal)) throw refusal;
    if (lacksColumn && column !== null) continue;
    if (!isLoss && (!lacksColumn || ["policy", "trigger", "rule"].includes(kind))) {
      const text = `${refusal.message}\nThe ${what} is kept across rebuilds. Drop it if it no longer applies.`;
      throw new StatementError(text, creation(attachment, holder), { cause: refusal.cause });
    }
    const cause = lacksColumn ? " with the column that it was on." : `: ${refusal.message.split("\n")[0]}`;
    connection.server.options.emit({ kind: "log", level: "info", text: `The ${what} is gone${cause}` });
  }
}

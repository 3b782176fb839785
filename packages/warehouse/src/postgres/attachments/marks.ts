// What whorl remembers of a relation's attachments. It is kept in the comment on the relation's row type, which goes
// wherever the relation goes, is written without locking it, and leaves the relation's own comment to its users.
import { type Relation, WhorlError } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { localName } from "../names.ts";

const FORMAT = 1;
const PREFIX = "whorl ";

/** A foreign key that was taken off so that the table it refers to could be rebuilt, and is not yet back and validated. */
export interface LooseKey {
  readonly name: string;
  readonly definition: string;
  /** The quoted name of the table that it refers to. */
  readonly parent: string;
}

/** A stored format. The first three lists hold hashes of names, and never a definition. */
export interface Mark {
  /** What hooks and the contract attached. */
  readonly hooks: readonly string[];
  /** The grants and comments that the config asks for. */
  readonly config: readonly string[];
  /** What was there before the relation had a mark, and so may be anyone's. */
  readonly unknown: readonly string[];
  readonly loose: readonly LooseKey[];
  /** For a view that whorl has pointed at a rebuilt table, `now:before`: the transaction that did so, and the one in its stamp. */
  readonly repointed?: string;
  /** For a view that whorl has made again and so given another stamp: the transaction that did so, and the file of its rows. */
  readonly remade?: string;
  /** For a view that a node's hook made on the node's relation, the hash of that relation's name. */
  readonly hookOf?: string;
}

export const EMPTY_MARK: Mark = { hooks: [], config: [], unknown: [], loose: [] };

/** SQL over `pg_class c`. */
export const MARK = `(select description from pg_description
  where objoid = c.reltype and classoid = 'pg_type'::regclass and starts_with(description, '${PREFIX}{'))`;

/** SQL for the row types whose mark has a loose key. The first 16,384 oids are the server's own. */
export const WITH_LOOSE_KEYS = `select objoid from pg_description
  where objoid >= 16384 and classoid = 'pg_type'::regclass and description like '${PREFIX}{%"loose":[{%'`;

export function parseMark(text: string | null, relation: Relation): Mark | undefined {
  if (text === null) return undefined;
  const { format, ...mark }: Mark & { readonly format: number } = JSON.parse(text.slice(PREFIX.length));
  if (format <= FORMAT) return mark;
  const message = `${localName(relation)} was marked by a newer whorl (format ${format}; this one reads ${FORMAT})`;
  throw new WhorlError("STATE_TOO_NEW", message, { hint: "Upgrade whorl." });
}

export function marking(relation: Relation, mark: Mark): string {
  const text = PREFIX + JSON.stringify({ format: FORMAT, ...mark });
  return `comment on type ${localName(relation)} is ${postgres.literal(text)}`;
}

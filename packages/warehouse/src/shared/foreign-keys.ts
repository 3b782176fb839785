// Parts the foreign keys from the rest of a table's definitions, for an engine that adds or checks them by itself.
import { type Syntax, Tokens, words } from "@whorl/sql";

/** Each part is SQL. */
export interface ForeignKey {
  /** Empty where it has none. */
  readonly name: string;
  readonly columns: readonly string[];
  readonly parent: string;
  /** Empty where it refers to the parent's primary key. */
  readonly parentColumns: readonly string[];
  /** It as a table's constraint. */
  readonly clause: string;
}

const startsConstraint = words("constraint not null default unique primary check references collate generated");

/** The items between the commas of the bracket that opens at `open`. */
export function itemsAt(tokens: Tokens, open: number): string[] {
  const items: string[] = [];
  const close = tokens.skip(open) - 1;
  for (let first = open + 1, at = first; at <= close; at = at < close ? tokens.skip(at) : at + 1) {
    if (at < close && tokens.key(at) !== ",") continue;
    items.push(textOf(tokens, first, at));
    first = at + 1;
  }
  return items;
}

function textOf({ sql, list }: Tokens, from: number, to: number): string {
  return from < to ? sql.slice(list[from]?.start, list[to - 1]?.end) : "";
}

/** Where the key's options end. `set null`, `set default` and `not deferrable` are among them. */
function endOfOptions(tokens: Tokens, from: number): number {
  let at = from;
  const goesOn = (): boolean =>
    !startsConstraint(tokens.key(at)) || tokens.key(at - 1) === "set" || tokens.key(at + 1) === "deferrable";
  while (at < tokens.list.length && goesOn()) at = tokens.skip(at);
  return at;
}

/** Gives what is left of one definition, which is nothing for a table's constraint. */
function takeKeys(definition: string, syntax: Syntax, keys: ForeignKey[]): string {
  const tokens = new Tokens(definition, syntax);
  const at = tokens.find(0, (key) => key === "references");
  if (at < 0) return definition;
  const foreign = tokens.find(0, (key) => key === "foreign");
  const start = foreign >= 0 ? foreign : at;
  const isNamed = tokens.key(start - 2) === "constraint";
  const open = tokens.nameEnd(at + 1);
  const end = endOfOptions(tokens, open);
  const name = isNamed ? textOf(tokens, start - 1, start) : "";
  const columns = foreign >= 0 ? itemsAt(tokens, foreign + 2) : [textOf(tokens, 0, 1)];
  keys.push({
    ...{ name, columns, parent: textOf(tokens, at + 1, open) },
    parentColumns: tokens.key(open) === "(" ? itemsAt(tokens, open) : [],
    clause: `${name && `constraint ${name} `}foreign key (${columns.join(", ")}) ${textOf(tokens, at, end)}`,
  });
  const rest = `${textOf(tokens, 0, isNamed ? start - 2 : start)} ${textOf(tokens, end, tokens.list.length)}`;
  return takeKeys(rest.trim(), syntax, keys);
}

/** A definition that was only a foreign key is left as empty text, so that the others keep their places. */
export function splitForeignKeys(
  definitions: readonly string[],
  syntax: Syntax,
): { readonly definitions: string[]; readonly keys: ForeignKey[] } {
  const keys: ForeignKey[] = [];
  return { definitions: definitions.map((each) => takeKeys(each, syntax, keys)), keys };
}

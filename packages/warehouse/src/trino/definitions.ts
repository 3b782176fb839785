// Makes a relation like one that is there, from what `show create` says of it.
import type { Relation, RelationKind } from "@whorl/core";
import { trino } from "@whorl/dialects";
import { type Ask, records, texts } from "../shared/rows.ts";
import { StatementError } from "../statement-error.ts";

const PROPERTIES = /\nWITH \(\n(.*?)\n\)(?=$| AS\n)/s;
const COMMENT = /\n\)\n(COMMENT (?:U&)?'(?:[^']|'')*')/;
const VIEW_HEAD = /^CREATE (?:MATERIALIZED )?VIEW (?:"[^"]*"|\S)+/;

export function wordFor(kind: RelationKind): string {
  return kind.replace("_", " ");
}

async function definitionOf(ask: Ask, kind: RelationKind, relation: Relation): Promise<string> {
  const [definition = ""] = await texts(ask, `show create ${wordFor(kind)} ${trino.name(relation)}`);
  return definition;
}

/** The `with` clause, without the location: two tables cannot share one, and a dropped table may leave its files there. */
function propertiesIn(definition: string): string {
  const clause = PROPERTIES.exec(definition)?.[1] ?? "";
  const kept = clause.split(/,\n(?= {3}\w+ = )/).filter((each) => each && !/^ *(external_)?location = /.test(each));
  return kept.length > 0 ? ` with (${kept.join(",")})` : "";
}

/** A table's comment and properties, as they follow the name in `create table … as`. */
export async function tableClauses(ask: Ask, table: Relation): Promise<string> {
  const definition = await definitionOf(ask, "table", table);
  const comment = COMMENT.exec(definition)?.[1];
  return `${comment ? ` ${comment}` : ""}${propertiesIn(definition)}`;
}

/** The statement that gives `to` the query, security and comment of the view `from`. They may be the same. */
export async function viewLike(ask: Ask, kind: RelationKind, from: Relation, to: Relation): Promise<string> {
  const definition = await definitionOf(ask, kind, from);
  const rest = definition.replace(VIEW_HEAD, "");
  const clauses = kind === "view" ? rest : rest.replace(PROPERTIES, () => propertiesIn(definition));
  return `create or replace ${wordFor(kind)} ${trino.name(to)}${clauses}`;
}

/** Reads the comments on the columns of `from`. The function that it gives puts them on `to`, where that takes them. */
export async function columnCommentsOf(ask: Ask, from: Relation): Promise<(to: Relation) => Promise<void>> {
  const columns = await records<"Column" | "Comment">(ask, `show columns from ${trino.name(from)}`);
  return async (to) => {
    for (const { Column, Comment } of columns.filter((column) => column.Comment)) {
      await ask(`comment on column ${trino.name(to)}.${trino.quote(Column)} is ${trino.literal(Comment)}`).catch(
        (error: unknown) => {
          if (!(error instanceof StatementError)) throw error;
        },
      );
    }
  };
}

// Points a statement at other relations than it names, so that a hook or an audit can work on a table that is not yet live.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { tokenize, words } from "@whorl/sql";
import { texts } from "../../shared/rows.ts";
import type { Connection } from "../connection.ts";
import { localName } from "../names.ts";
import { isName, mentionsIn, storedWord } from "../statement.ts";

const { quote } = postgres;

const opensFromItem = words("from join update using only into , (");
const endsFromItem =
  words(`where join on set group order left right inner full cross natural using union except intersect
  limit offset having window for returning fetch with , ) ;`);

/** `others` is keyed by `localName`. Only names with their schema are replaced, and never within a string. */
export function redirect(sql: string, others: ReadonlyMap<string, Relation>): string {
  const tokens = tokenize(sql, postgres.syntax);
  const key = (at: number): string => tokens[at]?.key ?? "";
  const qualifiers = tokens
    .filter((token, at) => isName(token) && key(at + 1) === "." && key(at - 1) !== ".")
    .map(storedWord);
  let result = "";
  let done = 0;
  for (const { name, first, last } of mentionsIn(tokens)) {
    const [other, start, end] = [others.get(name), tokens[first], tokens[last]];
    if (!other || !start || !end || start.start < done) continue;
    // Columns may be qualified by the table's own name, which then has to become its alias.
    const lacksAlias = opensFromItem(key(first - 1)) && (last + 1 === tokens.length || endsFromItem(key(last + 1)));
    const alias = lacksAlias && qualifiers.includes(storedWord(end)) ? ` as ${quote(storedWord(end))}` : "";
    result += `${sql.slice(done, start.start)}${localName(other)}${alias}`;
    done = end.end;
  }
  return result + sql.slice(done);
}

/** A view's query, with the schema of every name in it. Call it in a transaction. */
export async function queryOfView(connection: Connection, oid: string): Promise<string> {
  await connection.send("savepoint _whorl_path; set local search_path = ''");
  const [query = ""] = await texts(connection.ask, `select rtrim(pg_get_viewdef(${oid}), ';')`);
  await connection.send("rollback to _whorl_path; release _whorl_path");
  return query;
}

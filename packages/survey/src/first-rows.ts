// A query for the first rows of another.
import { type Syntax, tokenize, trimStatement } from "@whorl/sql";

/** The limit is appended where it can be, since an engine may drop the order of a subquery. */
export function limited(sql: string, limit: number, syntax: Syntax): string {
  const query = trimStatement(sql, syntax);
  const keys = tokenize(query, syntax).map((token) => token.key);
  const isQuery = ["select", "with", "from", "("].includes(keys[0] ?? "") && !keys.includes(";");
  if (limit === Infinity || !isQuery) return query;
  let depth = 0;
  const outer = keys.filter((key) => {
    depth += Number(key === "(") - Number(key === ")");
    return depth === 0;
  });
  const hasLimit = outer.some((key) => key === "limit" || key === "fetch" || key === "offset");
  return hasLimit ? `select * from (${query}\n) as preview limit ${limit}` : `${query}\nlimit ${limit}`;
}

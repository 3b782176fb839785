// The parts from which each engine's list of functions is made.
import type { Dependence } from "@whorl/sql";

/** The pure functions of SQLite, DuckDB, PostgreSQL and Trino alike. Check them before listing them for another engine. */
export const COMMON_FUNCTIONS = `
  abs acos asin atan atan2 avg ceil ceiling coalesce concat concat_ws cos cosh count cume_dist date degrees dense_rank
  exp first_value floor format json_array json_array_length json_object lag last_value lead length ln log log10 lower
  ltrim max min mod nth_value ntile nullif percent_rank pi pow power radians rank replace round row_number rtrim sign
  sin sinh sqrt substr substring sum tan tanh trim upper`;

/** The window functions that count rows, or pick one by its place. */
export const POSITIONAL_FUNCTIONS = "row_number ntile lag lead first_value last_value nth_value";

/** The SQL standard's words for the clock and the session. */
export const STANDARD_KEYWORDS = {
  date: "current_date",
  clock: "current_time localtime localtimestamp",
  session: "current_user session_user current_role current_schema current_catalog current_path",
};

/** Looks a name up in lists of words, in order. A `*` in a word stands for any text. */
export function dependences(lists: Partial<Record<Dependence, string>>): (name: string) => Dependence | undefined {
  const kinds = Object.keys(lists) as Dependence[];
  const groups = Object.values(lists).map((list) => `(${list.replaceAll("*", ".*").replace(/\s+/g, "|")})`);
  const pattern = new RegExp(`^(?:${groups.join("|")})$`);
  return (name) => {
    const match = pattern.exec(name);
    return match ? kinds[match.indexOf(name, 1) - 1] : undefined;
  };
}

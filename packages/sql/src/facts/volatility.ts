// What makes a query's result depend on more than its text and its tables' rows.

import type { Flavor } from "@whorl/core";
import { foldCase, unquote } from "../text/tokenize.ts";
import type { Name, Tokens } from "../text/tokens.ts";
import { type WordSet, words } from "../text/words.ts";

export type UnknownKind = "clock" | "random" | "file" | "sequence" | "session" | "catalog" | "unparsed";

/** `date` is the clock, read no finer than today's date. */
export type Dependence = UnknownKind | "date";

const CALLS: readonly (readonly [Dependence, WordSet])[] = [
  ["date", words("today current_date")],
  [
    "clock",
    words(`now ago current_timestamp current_time localtime localtimestamp current_localtime current_localtimestamp
      get_current_time get_current_timestamp transaction_timestamp statement_timestamp clock_timestamp timeofday`),
  ],
  [
    "random",
    words(`random rand random_normal randomblob setseed shuffle uuid uuidv4 uuidv7 gen_random_uuid gen_random_bytes gen_salt
      uuid_generate_v1 uuid_generate_v1mc uuid_generate_v4 array_shuffle array_sample reservoir_quantile`),
  ],
  ["sequence", words("nextval currval lastval setval last_insert_rowid")],
  [
    "session",
    words(`current_setting set_config getvariable getenv current_user session_user current_role current_groups
      current_schema current_schemas current_database current_catalog current_query current_query_id current_connection_id
      current_transaction_id txid_current in_search_path changes total_changes version sqlite_version sqlite_source_id
      inet_client_addr inet_client_port inet_server_addr inet_server_port load_extension`),
  ],
  ["catalog", words("obj_description col_description shobj_description format_type stats get_block_size")],
  [
    "unparsed",
    words("query query_table json_execute_serialized_sql query_to_xml table_to_xml ts_stat crosstab dblink"),
  ],
];

const FILE_FUNCTION = /^(read_|parquet_|lo_|pg_read_|pg_ls_)|_scan$|^(sniff_csv|st_read|readfile)$/;
const CATALOG_FUNCTION = /^(duckdb_|pragma_|to_reg|pg_(?!typeof$|size_pretty$))|^has_\w+_privilege$/;
const CATALOG_TABLE = /^(sqlite_(master|schema|temp_\w+|sequence|stat\d)|dbstat|pragma_\w+|duckdb_\w+|pg_\w+)$/;
const FILE_NAME = /[/\\*]|\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx|gz|zst|db|duckdb)$/i;

const isSqliteTimeFunction = words("date time datetime julianday unixepoch strftime timediff");
const WHOLE_DAYS = /^([+-]?\d+ (day|month|year)s?|start of (day|month|year)|weekday \d)$/;
const DATE_FORMAT = /^([^%]|%[YmdeFjwuWUVGg%])*$/;

/** The literal that is the whole of the argument at `at`. */
function literalArgument(tokens: Tokens, at: number | undefined): string | undefined {
  const token = at === undefined ? undefined : tokens.list[at];
  const isWhole = at !== undefined && [",", ")"].includes(tokens.key(at + 1));
  return token?.kind === "string" && isWhole ? unquote(token) : undefined;
}

/** SQLite's date functions read the clock when given 'now', 'subsec', or no time at all. */
function sqliteTimeDependence(tokens: Tokens, name: string, open: number): Dependence | undefined {
  const literals = tokens.argumentStarts(open).map((at) => literalArgument(tokens, at));
  const format = name === "strftime" ? literals.shift() : undefined;
  const [time, ...modifiers] = literals.map((literal) => literal?.toLowerCase());
  if (time === "subsec" || time === "subsecond") return "clock";
  if (literals.length > 0 && time !== "now") {
    return modifiers.some((modifier) => modifier === "localtime" || modifier === "utc") ? "session" : undefined;
  }
  const givesDate =
    name === "date" || (format !== undefined && DATE_FORMAT.test(format)) || modifiers[0] === "start of day";
  return givesDate && modifiers.every((modifier) => WHOLE_DAYS.test(modifier ?? "")) ? "date" : "clock";
}

/** Whether the clock that spans the tokens from `from` up to `to` is at once cut down to its date. */
function isCutToDate(tokens: Tokens, from: number, to: number): boolean {
  if (tokens.key(to) === "::") return tokens.key(to + 1) === "date";
  const opener = tokens.key(from - 1) === "(" ? tokens.key(from - 2) : "";
  if (opener === "cast") return `${tokens.key(to)} ${tokens.key(to + 1)}${tokens.key(to + 2)}` === "as date)";
  if (tokens.key(to) !== ")") return false;
  const unit = tokens.key(from - 4) === "date_trunc" ? literalArgument(tokens, from - 2) : undefined;
  return opener === "date" || /^(day|week|month|quarter|year)$/i.test(unit ?? "");
}

/** For a call of `name`, in lower case and without its schema, whose parenthesis is at `open`. */
export function callDependence(tokens: Tokens, name: string, open: number): Dependence | undefined {
  if (tokens.flavor === "sqlite" && isSqliteTimeFunction(name)) return sqliteTimeDependence(tokens, name, open);
  if (name === "age" && tokens.argumentStarts(open).length === 1)
    return tokens.flavor === "postgres" ? "date" : "clock";
  if (name === "now" && isCutToDate(tokens, open - 1, open + 2)) return "date";
  if (FILE_FUNCTION.test(name)) return "file";
  if (CATALOG_FUNCTION.test(name)) return "catalog";
  return CALLS.find(([, has]) => has(name))?.[0];
}

export function tableDependence(name: Name, flavor: Flavor): Dependence | undefined {
  const parts = name.map((part) => foldCase(part.text));
  const table = parts.at(-1) ?? "";
  const schema = parts.at(-2);
  if (schema === "information_schema" || schema === "pg_catalog") return "catalog";
  if (flavor === "trino") return parts.at(-3) === "system" || table.includes("$") ? "catalog" : undefined;
  if (CATALOG_TABLE.test(table) && (schema === undefined || !table.startsWith("pg_"))) return "catalog";
  return flavor === "duckdb" && schema === undefined && FILE_NAME.test(table) ? "file" : undefined;
}

function literalDependence(text: string, flavor: Flavor): Dependence | undefined {
  if (flavor === "sqlite") return text.toLowerCase() === "now" ? "clock" : undefined;
  if (flavor !== "postgres") return undefined;
  // PostgreSQL reads these words in any literal that ends up as a date, a time, or an array or range of them.
  if (/(^|[{[(,])[\s"]*now[\s"()]*($|[}\],])/i.test(text)) return "clock";
  return /(^|[{[(,\d])[\s"]*(today|tomorrow|yesterday)[\s"]*($|[}\]),\d]|allballs)/i.test(text) ? "date" : undefined;
}

function keywordDependence(tokens: Tokens, word: string, at: number): Dependence | undefined {
  const { flavor } = tokens;
  switch (word) {
    case "current_date":
      return "date";
    case "current_timestamp":
      return flavor !== "sqlite" && isCutToDate(tokens, at, at + 1) ? "date" : "clock";
    case "current_time":
      return "clock";
    case "localtime":
    case "localtimestamp":
      return flavor === "sqlite" ? undefined : "clock";
    case "current_user":
    case "session_user":
    case "current_role":
    case "current_schema":
    case "current_catalog":
    case "current_path":
      return flavor === "sqlite" ? undefined : "session";
    case "user":
    case "system_user":
      return flavor === "postgres" && tokens.key(at - 1) !== "as" ? "session" : undefined;
    case "tablesample":
      return "random";
    case "sample":
      return tokens.key(at - 1) === "using" ? "random" : undefined;
    case "regclass":
    case "regproc":
    case "regtype":
      return flavor === "postgres" ? "catalog" : undefined;
    case "describe":
    case "summarize":
    case "show":
      return flavor === "duckdb" && (at === 0 || tokens.key(at - 1) === "(") ? "catalog" : undefined;
    case "insert":
    case "update":
    case "delete":
    case "merge":
      return tokens.key(at - 1) === "(" && tokens.isName(at + 1) ? "unparsed" : undefined;
    default:
      return undefined;
  }
}

/** For a literal or a keyword that needs no parentheses. */
export function tokenDependence(tokens: Tokens, at: number): Dependence | undefined {
  const token = tokens.list[at];
  if (token?.kind === "word") return keywordDependence(tokens, tokens.keyword(at), at);
  if (token?.kind === "string") return literalDependence(unquote(token), tokens.flavor);
  // DuckDB falls back on the function where no column has the name, quoted or not.
  if (token?.kind !== "quoted" || tokens.flavor !== "duckdb" || !/^"(current_|localtime)/i.test(token.text))
    return undefined;
  return keywordDependence(tokens, foldCase(unquote(token)), at);
}

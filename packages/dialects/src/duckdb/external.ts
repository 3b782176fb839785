// dbt-duckdb's `external` materialization: where a model's file goes, and how it is written and read.
import { isObject, type Json, type JsonObject, stringList, WhorlError } from "@whorl/core";
import { duckdb } from "./dialect.ts";

const FORMATS = ["csv", "parquet", "json"];
/** The other options of `copy` are SQL as they stand. */
const TEXT_OPTIONS = /^(delimiter|delim|sep|quote|escape|null)$/i;

export interface ExternalFile {
  /** A file, a folder of partitions or a URL. It may be relative. */
  readonly location: string;
  /** What goes between the brackets of `copy … to`. */
  readonly options: string;
  /** What matches its files there. */
  pattern(location: string): string;
  /** The query that reads it from there. */
  query(location: string): string;
}

function mappingAt(config: JsonObject, key: string): JsonObject {
  const value = config[key] ?? {};
  if (isObject(value)) return value;
  throw new WhorlError("BAD_CONFIG", `The config '${key}' must be a mapping`);
}

function formatOf(config: JsonObject, options: JsonObject): string {
  const ending = /\.(csv|parquet|json)(\.(gz|zst))?$/i.exec(String(config.location))?.[1];
  const given = config.format ?? options.format ?? ending ?? (options.delimiter ? "csv" : "parquet");
  const format = String(given).toLowerCase();
  if (FORMATS.includes(format)) return format;
  throw new WhorlError("BAD_CONFIG", `The config 'format' must be one of ${FORMATS.join(", ")}, not '${given}'`);
}

function argument(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(argument).join(", ")}]`;
  if (!isObject(value)) return duckdb.literal((value ?? null) as string | number | boolean | null);
  const pairs = Object.entries(value).map(([key, item]) => `${duckdb.literal(key)}: ${argument(item)}`);
  return `{${pairs.join(", ")}}`;
}

/** `config` has had its Jinja rendered, and `root` is the profile's `external_root`. */
export function externalFile(config: JsonObject, identifier: string, root: Json | undefined): ExternalFile {
  const given: JsonObject = {
    ...mappingAt(config, "options"),
    ...(config.delimiter && { delimiter: config.delimiter }),
  };
  const format = formatOf(config, given);
  const partitions = stringList(given.partition_by).flatMap((text) => text.replace(/^\(|\)$/g, "").split(","));
  const partition_by = partitions.length > 0 ? `(${partitions.join(",")})` : undefined;
  const written = Object.entries({ ...given, format, partition_by }).filter(([, value]) => (value ?? null) !== null);
  const option = ([key, value]: [string, unknown]): string =>
    `${key} ${TEXT_OPTIONS.test(key) && !/^'.*'$/s.test(String(value)) ? duckdb.literal(String(value)) : value}`;

  const files = partition_by || given.per_thread_output ? `${"/*".repeat(partitions.length + 1)}.${format}` : "";
  // DuckDB would have to guess whether a first row of text is a header.
  const known = format === "csv" ? { header: !/^(false|0)$/i.test(String(given.header)) } : {};
  const reading = Object.entries({ ...known, ...mappingAt(config, `${format}_read_options`) })
    .map(([key, value]) => `, ${key} = ${argument(value)}`)
    .join("");
  return {
    location: String(config.location ?? `${root ?? "."}/${identifier}${partition_by ? "" : `.${format}`}`),
    options: written.map(option).join(", "),
    pattern: (location) => location + files,
    query: (location) => `select * from read_${format}(${duckdb.literal(location + files)}${reading})`,
  };
}

// The names in a profile's output, as each engine's dbt adapter derives them.
import type { JsonObject, Target } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { LoadedProfile } from "../loaded-project.ts";
import { withoutCredentials } from "./credentials.ts";

/** The keys that decide where relations are. */
export const NAMING_KEYS = ["type", "path", "database", "dbname", "catalog", "project", "schema", "dataset"];

/** An adapter's other word for `database`, which it accepts in config and in sources too. */
export function databaseAlias(type: string): string | undefined {
  return type === "postgres" ? "dbname" : type === "trino" ? "catalog" : undefined;
}

export function targetOf(output: Entry, profile: string, name: string): Target {
  const type = output.required("type");
  const threads = Number(output.text("threads") ?? 1);
  if (!Number.isInteger(threads) || threads < 1) output.fail("threads", "'threads' must be a whole number from 1 up");
  const onServer = type === "postgres" || type === "trino";
  const schema = output.text("schema") ?? output.text("dataset") ?? (onServer ? output.required("schema") : "main");
  return { name, profile, type, database: databaseOf(output, type), schema, threads };
}

function databaseOf(output: Entry, type: string): string | null {
  const alias = databaseAlias(type);
  if (alias) return output.text("database") ?? output.required(alias);
  const given = output.text("database") ?? output.text("dbname") ?? output.text("catalog") ?? output.text("project");
  if (type !== "duckdb") return given ?? null;
  const derived = duckdbName(output.text("path") ?? ":memory:");
  const attached = output.children("attach").map((each) => each.text("alias") ?? duckdbName(each.text("path") ?? ""));
  if (given === undefined || given === derived || attached.includes(given)) return given ?? derived;
  const hint = `Remove 'database', or set it to '${derived}'.`;
  return output.fail("database", `DuckDB names this database '${derived}', after its path, and not '${given}'`, hint);
}

/** DuckDB names a database after its file, up to the first dot. */
function duckdbName(path: string): string {
  if (path === ":memory:") return "memory";
  const base =
    path
      .replace(/\?.*/s, "")
      .split(/[/\\:]/)
      .at(-1) ?? "";
  return base.split(".").find(Boolean) ?? "my_db";
}

/** `target` as templates see it. */
export function templateTarget({ target, profile }: LoadedProfile): JsonObject {
  const { name, type, database, schema, threads } = target;
  const alias = databaseAlias(type);
  return {
    ...withoutCredentials(profile),
    ...(alias && { [alias]: database }),
    ...{ name, type, database, schema, threads, target_name: name, profile_name: target.profile },
  };
}

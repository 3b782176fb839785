// The names in a DuckDB profile, and the kinds of its databases.
import { isObject, type JsonObject } from "@whorl/core";
import { givenDatabase, type ProfileEntry, type ProfileRules } from "../profile.ts";

/** DuckDB names a database after its file, up to the first dot. */
function nameOf(path: string): string {
  if (path === ":memory:") return "memory";
  const base =
    path
      .replace(/\?.*/s, "")
      .split(/[/\\:]/)
      .at(-1) ?? "";
  return base.split(".").find(Boolean) ?? "my_db";
}

/** dbt-duckdb writes some values into SQL as they are, so a profile may have put them in quotes. */
export function unquoted(value: string): string {
  const [, quote, text] = /^(['"])(.*)\1$/s.exec(value.trim()) ?? [];
  return quote && text !== undefined ? text.replaceAll(quote + quote, quote) : value;
}

/** The target's own database, and those that it attaches. */
function databasesOf({ path = ":memory:", is_ducklake = false, attach }: JsonObject): JsonObject[] {
  return [{ path, is_ducklake }, ...[attach ?? []].flat().filter(isObject)];
}

export function isMotherduckPath(path: string): boolean {
  return /^(?:md|motherduck):/i.test(path);
}

export function usesMotherduck(output: JsonObject): boolean {
  return databasesOf(output).some(({ path }) => isMotherduckPath(String(path)));
}

export function isDucklake(output: JsonObject, name: string | null): boolean {
  return databasesOf(output).some(
    ({ path, alias, is_ducklake: isMarked }) =>
      (isMarked === true || /ducklake:/i.test(String(path))) &&
      unquoted(String(alias ?? nameOf(String(path)))).toLowerCase() === name?.toLowerCase(),
  );
}

function database(output: ProfileEntry): string {
  const given = givenDatabase(output);
  const derived = nameOf(output.text("path") ?? ":memory:");
  const attached = output
    .children("attach")
    .map((each) => unquoted(each.text("alias") ?? nameOf(each.text("path") ?? "")));
  if (given === null || given === derived || attached.includes(given)) return given ?? derived;
  const hint = `Remove 'database', or set it to '${derived}'.`;
  return output.fail("database", `DuckDB names this database '${derived}', after its path, and not '${given}'`, hint);
}

export const profile: ProfileRules = {
  databaseAlias: undefined,
  database,
  defaultSchema: "main",
  file: { extensions: ["duckdb", "ddb", "db"], header: /^.{8}DUCK/s },
};

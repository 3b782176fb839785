// The names in a DuckDB profile.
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

function database(output: ProfileEntry): string {
  const given = givenDatabase(output);
  const derived = nameOf(output.text("path") ?? ":memory:");
  const attached = output.children("attach").map((each) => each.text("alias") ?? nameOf(each.text("path") ?? ""));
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

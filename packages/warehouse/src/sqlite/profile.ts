// Which files a SQLite profile names, in whorl's form (`path`) or dbt-sqlite's (`schemas_and_paths`).
import { isObject, resolvePath, stringList, WhorlError } from "@whorl/core";
import type { EngineOptions, WarehouseFiles } from "../engine.ts";

export const MEMORY = ":memory:";

export interface SqliteProfile {
  /** Absolute, or `MEMORY`. */
  readonly path: string;
  /** Further files to read, by schema. */
  readonly attached: ReadonlyMap<string, string>;
  readonly extensions: readonly string[];
}

export function readProfile({ profile, baseDir }: EngineOptions): SqliteProfile {
  const { main, ...others } = isObject(profile.schemas_and_paths) ? profile.schemas_and_paths : {};
  const path = profile.path ?? main;
  if (typeof path !== "string" || path === "") {
    throw new WhorlError("BAD_PROFILE", "the SQLite target names no database file", {
      hint: "Add `path: warehouse.sqlite` to it in profiles.yml.",
    });
  }
  return {
    path: path === MEMORY ? path : resolvePath(baseDir, path),
    attached: new Map(Object.entries(others).map(([schema, file]) => [schema, resolvePath(baseDir, String(file))])),
    extensions: stringList(profile.extensions).map((file) => resolvePath(baseDir, file)),
  };
}

export function filesOf(options: EngineOptions): WarehouseFiles | undefined {
  const { path, attached, extensions } = readProfile(options);
  return path === MEMORY ? undefined : { databases: [path, ...attached.values(), ...extensions] };
}

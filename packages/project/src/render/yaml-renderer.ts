// Renders the Jinja in YAML values: profiles, dbt_project.yml, selectors and property files.
import type { Json, JsonObject, Place } from "@whorl/core";
import type { Session, Vars } from "../context/setup.ts";

export interface YamlScope {
  /** Only profiles.yml may read secret variables. */
  readonly secrets?: boolean;
  readonly target?: JsonObject;
  readonly projectName?: string;
  /** What `var` sees beneath `--vars`: see `varsFor`. */
  readonly vars?: Vars;
  /** `doc(name)` or `doc(package, name)`. It throws a `WhorlError` for a block that is not there. */
  readonly doc?: (name: string, packageName: string | undefined) => string;
}

export interface YamlRenderer {
  /** With dbt's native types (`as_bool`, `as_number`, `as_native`). Text without Jinja comes back at once. */
  value(text: string, place: Place): Json;
  /** For descriptions and docs blocks. */
  text(text: string, place: Place): string;
}

export function createYamlRenderer(_session: Session, _scope: YamlScope): YamlRenderer {
  throw new Error("not written yet");
}

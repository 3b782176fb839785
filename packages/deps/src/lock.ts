// package-lock.yml, in the form that dbt reads and writes.

import { createHash } from "node:crypto";
import { isExactScalar, isObject, type Json, type JsonObject } from "@whorl/core";
import { stringify } from "yaml";
import type { Pin } from "./pin.ts";
import type { Requirement } from "./requirement.ts";

export const LOCK_FILE = "package-lock.yml";

const GIT_DEFAULTS = { revision: null, subdirectory: null, "warn-unpinned": null };
/** The fields that dbt fills in before it hashes an entry. */
const DEFAULTS: Readonly<Record<Requirement["kind"], JsonObject>> = {
  package: { install_prerelease: false },
  git: GIT_DEFAULTS,
  private: { ...GIT_DEFAULTS, provider: null },
  tarball: {},
  local: {},
};

/** dbt's `sha1_hash`, by which either tool knows that the other's lock file is current. */
export function lockHash(requirements: readonly Requirement[]): string {
  const lines = requirements.map(({ kind, rendered, written, numbers }) =>
    pythonJson({ ...DEFAULTS[kind], ...rendered, ...numbers, unrendered: { ...written, ...numbers } }),
  );
  return createHash("sha1").update(lines.sort().join("\n")).digest("hex");
}

/** The text of Python's `json.dumps(value, sort_keys=True)`. */
export function pythonJson(value: Json | undefined): string {
  if (isExactScalar(value)) return value.text;
  if (Array.isArray(value)) return `[${value.map(pythonJson).join(", ")}]`;
  if (isObject(value)) {
    const fields = Object.keys(value).sort();
    return `{${fields.map((key) => `${pythonJson(key)}: ${pythonJson(value[key])}`).join(", ")}}`;
  }
  const asEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, asEscape);
}

export function lockText(pins: readonly Pin[], hash: string): string {
  const packages = pins.map(({ name, locked }) => ({ ...locked, name }));
  return stringify({ packages, sha1_hash: hash }, { version: "1.1", sortMapEntries: true, lineWidth: 0 });
}

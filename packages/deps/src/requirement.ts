// One entry of a `packages:` list, checked and typed.

import { didYouMean, isObject, type Json, type JsonObject, type Place, stringList, WhorlError } from "@whorl/core";
import { isBound } from "./versions.ts";

interface Declared {
  /** The entry after Jinja, and as written. Only the second is free of secrets, and may be shown or stored. */
  readonly rendered: JsonObject;
  readonly written: JsonObject;
  readonly place: Place;
  /** The keys of `written` in which YAML sees a number, with that number. whorl takes the text, and dbt the number. */
  readonly numbers?: JsonObject;
}

export interface HubRequirement extends Declared {
  readonly kind: "package";
  readonly address: string;
  readonly bounds: readonly string[];
  readonly prerelease: boolean;
}

export interface GitRequirement extends Declared {
  readonly kind: "git" | "private";
  readonly address: string;
  readonly provider: string | undefined;
  readonly revision: string | undefined;
  readonly subdirectory: string | undefined;
}

export interface TarballRequirement extends Declared {
  readonly kind: "tarball";
  readonly address: string;
  readonly name: string;
}

export interface LocalRequirement extends Declared {
  readonly kind: "local";
  readonly address: string;
}

export type Requirement = HubRequirement | GitRequirement | TarballRequirement | LocalRequirement;
type Kind = Requirement["kind"];

const KEYS: Readonly<Record<Kind, readonly string[]>> = {
  package: ["version", "install_prerelease", "install-prerelease"],
  git: ["revision", "subdirectory", "warn-unpinned"],
  private: ["provider", "revision", "subdirectory", "warn-unpinned"],
  tarball: [],
  local: [],
};
export const KINDS = Object.keys(KEYS) as readonly Kind[];

export function invalid(place: Place, message: string, hint?: string): never {
  throw new WhorlError("INVALID_PACKAGES", message, { place, hint });
}

export function readRequirement(rendered: Json | undefined, written: Json | undefined, place: Place): Requirement {
  const kinds = isObject(rendered) ? KINDS.filter((key) => key in rendered) : [];
  const [kind] = kinds;
  if (!isObject(rendered) || !isObject(written) || !kind || kinds.length > 1) {
    const pasted = JSON.stringify(written ?? null).includes("\u00a0");
    const hint = pasted ? "This entry has a no-break space. Type a plain one." : undefined;
    return invalid(place, `Each package needs exactly one of these keys: ${KINDS.join(", ")}.`, hint);
  }
  const known = [kind, "name", ...KEYS[kind]];
  const stray = Object.keys(rendered).find((key) => !known.includes(key));
  if (stray) {
    invalid(place, `'${stray}' does not go with '${kind}'.`, didYouMean(stray, known) ?? `Use ${known.join(", ")}.`);
  }
  const text = (key: string): string | undefined => {
    const value = rendered[key];
    if (typeof value === "object" && value !== null) invalid(place, `'${key}' must be text.`);
    return value === undefined || value === null || value === "" ? undefined : String(value);
  };
  const address = text(kind) ?? invalid(place, `'${kind}' has no value.`);
  const declared = { rendered, written, place, address };
  switch (kind) {
    case "package":
      return readHubRequirement(declared);
    case "tarball":
      return { ...declared, kind, name: text("name") ?? invalid(place, "A tarball needs a 'name' for its folder.") };
    case "local":
      return { ...declared, kind };
    default:
      return {
        ...declared,
        kind,
        provider: text("provider"),
        revision: text("revision"),
        subdirectory: text("subdirectory"),
      };
  }
}

function readHubRequirement(declared: Declared & { readonly address: string }): HubRequirement {
  const { rendered, place, address } = declared;
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(address)) {
    invalid(place, `'${address}' is not the name of a hub package.`, "Give its owner too, as in dbt-labs/dbt_utils.");
  }
  const bounds = stringList(rendered.version);
  const hint = `Write one release, as in 1.3.0, or a list of bounds, as in [">=1.0.0", "<2.0.0"].`;
  if (bounds.length === 0) invalid(place, `${address} needs a 'version'.`, hint);
  const bad = bounds.find((bound) => !isBound(bound));
  if (bad !== undefined) invalid(place, `'${bad}' is not a version of ${address} or a bound on one.`, hint);
  const prerelease = (rendered.install_prerelease ?? rendered["install-prerelease"]) === true;
  return { ...declared, kind: "package", bounds, prerelease };
}

/** Equal for two requirements on the same package. */
export function identityOf(requirement: Requirement): string {
  const { kind, address } = requirement;
  if (kind !== "git" && kind !== "private") return `${kind} ${address}`;
  return `${kind} ${address.replace(/\.git$/, "")} ${requirement.subdirectory ?? ""}`;
}

/** The package's address, fit for a message. */
export function labelOf(requirement: Requirement): string {
  return withoutCredentials(String(requirement.written[requirement.kind]));
}

export function withoutCredentials(text: string): string {
  return text.replace(/:\/\/[^/@\n]*@/g, "://");
}

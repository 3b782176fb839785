// Finds profiles.yml, and renders the one output that the command uses.
import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { canonicalJson, didYouMean, type JsonObject, plainYaml, WhorlError } from "@whorl/core";
import type { CommandRun } from "../context/setup.ts";
import { type Entry, isMapping, readMapping, type ValueRenderer } from "../files/entry.ts";
import { readText } from "../files/read-text.ts";
import type { LoadedProfile } from "../loaded-project.ts";
import { createYamlRenderer, type YamlRenderer } from "../render/yaml-renderer.ts";
import { deprecatedProfileKeys } from "../warnings/settings.ts";
import { holdsCredential, maskedSecretsOf, withoutCredentials } from "./credentials.ts";
import { renderSummaryKeys } from "./package-settings.ts";
import { NAMING_KEYS, targetOf } from "./target.ts";

export function loadProfile(session: CommandRun, project: Entry, withoutSecrets = false): LoadedProfile {
  const options = session.invocation;
  const name =
    options.profile ??
    renderSummaryKeys(project, createYamlRenderer(session, {}), ["profile"]).text("profile") ??
    project.fail("profile", "The project names no profile", "Add 'profile: NAME', or pass --profile.");
  const path = findProfiles(session);
  const nearby = relative(options.projectDir, path).replaceAll(sep, "/");
  const file = nearby.startsWith("../") ? path : nearby;
  const profiles = readMapping(readText(path, file), file);
  const profile = named(profiles, name, "profile");

  // What a profile reads is no part of a parse: only the target that it comes to is.
  const renderer = createYamlRenderer(
    { ...session, observed: { env: new Set(), macroUsers: new Map(), unrepeatable: false } },
    { secrets: true },
  );
  const targetName = options.target ?? renderSummaryKeys(profile, renderer, ["target"]).text("target") ?? "default";
  if (!profile.get("outputs")) profile.fail("outputs", `The profile '${name}' has no 'outputs'`);
  const written = named(profile.child("outputs"), targetName, "target");
  const output = renderOutput(written, renderer, withoutSecrets);
  const values = plainYaml(output.value) as JsonObject;
  const open = ({ value }: Entry): string => canonicalJson(withoutCredentials(plainYaml(value) as JsonObject));
  return {
    file: path,
    target: targetOf(output, name, targetName),
    profile: values,
    secrets: maskedSecretsOf(values),
    isTemplated: open(written) !== open(output),
    warnings: deprecatedProfileKeys(profiles),
  };
}

function findProfiles({ invocation, env }: CommandRun): string {
  const home = env.HOME ?? env.USERPROFILE;
  const usual = home ? [invocation.projectDir, join(home, ".dbt")] : [invocation.projectDir];
  const folders = invocation.profilesDir ? [invocation.profilesDir] : usual;
  const path = folders.map((folder) => join(folder, "profiles.yml")).find(existsSync);
  if (path) return path;
  const hint = "Create one there, or pass --profiles-dir.";
  throw new WhorlError("NO_PROFILE", `There is no profiles.yml in ${folders.join(" or ")}`, { hint });
}

function named(choices: Entry, name: string, kind: "profile" | "target"): Entry {
  if (choices.has(name)) return choices.child(name);
  // A key without a mapping beneath it may be a stray line, with a password on it.
  const known = Object.keys(choices.value).filter((key) => isMapping(choices.get(key)));
  throw new WhorlError(`UNKNOWN_${kind.toUpperCase()}`, `There is no ${kind} named '${name}'`, {
    place: choices.place,
    hint: didYouMean(name, known) ?? (known.length > 0 ? `The ${kind}s are: ${known.join(", ")}.` : undefined),
  });
}

/** Jinja's errors quote the text that they stumble on, so for a credential only the place is given. */
function discreet(renderer: YamlRenderer): ValueRenderer {
  return {
    value(text, place, key) {
      try {
        return renderer.value(text, place);
      } catch (error) {
        if (!(error instanceof WhorlError) || error.code.startsWith("MISSING_") || !holdsCredential(key, text))
          throw error;
        throw new WhorlError(error.code, `The Jinja in '${key}' cannot be rendered`, {
          place,
          hint: "If the value itself has {{, {% or {# in it, keep it in a variable and read that with env_var().",
        });
      }
    },
  };
}

function renderOutput(output: Entry, renderer: YamlRenderer, withoutSecrets: boolean): Entry {
  // A password that merely looks like Jinja is taken as it stands, and so is never quoted in an error.
  const isLiteral = (key: unknown): boolean =>
    (key === "password" || key === "pass") && !/\{\{.*\}\}/s.test(String(output.get(key)));
  if (!withoutSecrets) return output.render(discreet(renderer), ([key]) => isLiteral(key));
  const lenient: ValueRenderer = {
    value(text, place) {
      try {
        return renderer.value(text, place);
      } catch (error) {
        if (error instanceof WhorlError) return null;
        throw error;
      }
    },
  };
  const isName = (key: unknown): boolean => NAMING_KEYS.includes(String(key));
  return output.render(discreet(renderer), ([key]) => !isName(key)).render(lenient, ([key]) => isName(key));
}

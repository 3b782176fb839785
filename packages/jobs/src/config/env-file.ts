// env.yml: named sets of variables and secrets.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { didYouMean, type Environment, isSecretName, type Place, SECRET_PREFIX } from "@whorl/core";
import { readSection, readTextWithPlace, type TextWithPlace, type YamlSection } from "./section.ts";
import { checkVariableName, refuse } from "./values.ts";

export const ENV_FILE = "env.yml";
/** The name that selects no environment. */
const NO_ENV = "NO_ENV";

export interface Secret {
  readonly name: string;
  readonly from: "env" | "file";
  /** A variable of the host, or a path. */
  readonly source: string;
  readonly place: Place | undefined;
}

export interface NamedEnvironment {
  readonly name: string;
  readonly variables: ReadonlyMap<string, TextWithPlace>;
  readonly secrets: readonly Secret[];
}

export interface EnvFile {
  readonly defaultName: string | undefined;
  readonly environments: readonly NamedEnvironment[];
}

/** A folder without the file has no environments. */
export function readEnvFile(dir: string): EnvFile {
  if (!existsSync(join(dir, ENV_FILE))) return { defaultName: undefined, environments: [] };
  const top = readSection(dir, ENV_FILE).allowing(["env_config"]);
  const config = top.section("env_config").allowing(["default_environment", "environments"]);
  const environments: NamedEnvironment[] = [];
  for (const section of config.sections("environments")) {
    const name = section.allowing(["name", "env", "secrets"]).required("name").value;
    if (name.toUpperCase() === NO_ENV) section.fail("name", `${NO_ENV} is reserved: it means no environment.`);
    if (environments.some((other) => other.name === name))
      section.fail("name", `Two environments are named '${name}'.`);
    const variables = readVariableMap(section.section("env"));
    const secrets = readSecrets(section);
    const both = secrets.find((secret) => variables.has(secret.name));
    if (both) section.section("env").fail(both.name, `${both.name} is both a variable and a secret.`);
    environments.push({ name, variables, secrets });
  }
  config.read("default_environment", (defaultName) => selectEnvironment({ defaultName, environments }, undefined));
  return { defaultName: config.written("default_environment")?.value, environments };
}

/** Also for a job's `env_vars`. */
export function readVariableMap(section: YamlSection): Map<string, TextWithPlace> {
  return new Map(
    section.keys().map((key) => {
      const place = section.placeOf(key);
      return [readTextWithPlace({ value: key, place }, checkPlainName), section.written(key) ?? { value: "", place }];
    }),
  );
}

function checkPlainName(name: string): string {
  if (!name.startsWith(SECRET_PREFIX)) return checkVariableName(name);
  return refuse(`${name} is a secret, so it cannot be given here.`, `List it under 'secrets' in ${ENV_FILE}.`);
}

/** A list of names or of `{name, env}` and `{name, file}`; or a mapping of names to `{env}` or `{file}`. */
function readSecrets(environment: YamlSection): Secret[] {
  const secrets = environment.isMapping("secrets") ? environment.section("secrets") : undefined;
  const named = secrets
    ?.keys()
    .map((key) =>
      readSecret({ value: key, place: secrets.placeOf(key) }, secrets.section(key).allowing(["env", "file"])),
    );
  return (
    named ??
    environment
      .sections("secrets", "name")
      .map((item) => readSecret(item.allowing(["name", "env", "file"]).required("name"), item))
  );
}

function readSecret(written: TextWithPlace, section: YamlSection): Secret {
  const name = readTextWithPlace(written, checkVariableName);
  const [variable, file] = [section.written("env"), section.written("file")];
  if (variable && file) section.fail("file", `The secret ${name} takes 'env' or 'file', not both.`);
  if (variable && !/^[a-z_]\w*$/i.test(variable.value)) section.fail("env", "'env' must be the name of a variable.");
  return { name, from: file ? "file" : "env", source: (file ?? variable)?.value ?? name, place: written.place };
}

export function selectEnvironment(file: EnvFile, wanted: string | undefined): NamedEnvironment | undefined {
  const name = wanted ?? file.defaultName;
  if (name === undefined || name.toUpperCase() === NO_ENV) return undefined;
  const names = file.environments.map((environment) => environment.name);
  return (
    file.environments[names.indexOf(name)] ??
    refuse(
      `There is no environment '${name}' in ${ENV_FILE}.`,
      didYouMean(name, names) ?? `Choose from ${[...names, NO_ENV].join(", ")}.`,
    )
  );
}

export function secretFiles({ environments }: EnvFile): string[] {
  return environments.flatMap(({ secrets }) =>
    secrets.filter(({ from }) => from === "file").map(({ source }) => source),
  );
}

/** Reads `--env-vars`. A message never shows a value, which may be a misplaced secret. */
export function readOverrides(pairs: readonly string[], env: Environment): Map<string, string> {
  return new Map(
    pairs.map((pair) => {
      const at = pair.indexOf("=");
      if (at < 1) refuse("--env-vars takes KEY=VALUE.", "Put quotes around a value that has spaces in it.");
      const name = checkPlainName(pair.slice(0, at));
      if (isSecretName(name, env)) refuse(`${name} is a secret, so it cannot be given in --env-vars.`);
      return [name, pair.slice(at + 1)];
    }),
  );
}

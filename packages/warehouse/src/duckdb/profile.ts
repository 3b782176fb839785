// dbt-duckdb's profile, as the file to open and the statements that set it up.
import { existsSync } from "node:fs";
import { parse } from "node:path";
import { expandHome, isObject, type Json, type JsonObject, resolvePath, WhorlError } from "@whorl/core";
import { duckdb, isMotherduckPath, unquoted, usesMotherduck } from "@whorl/dialects";
import type { EngineOptions, WarehouseFiles } from "../engine.ts";
import { usualSearchPath } from "./file-search.ts";
import { isMotherduckPlugin, motherduckOption, motherduckOptions } from "./motherduck.ts";

export const MEMORY = ":memory:";

export interface DuckdbProfile {
  /** Absolute, a URL or `MEMORY`. */
  readonly path: string;
  readonly config: Record<string, string>;
  /** Run once. `key` is the profile's, for messages, since the statements may hold secrets. */
  readonly setup: readonly { readonly key: string; readonly sql: string }[];
  /** Run on each connection. */
  readonly settings: readonly string[];
  /** Whether an attachment is one that others can write while this process has it. */
  readonly attachesServer: boolean;
  /** Whether closing it writes its log into a file. */
  readonly checkpoints: boolean;
}

/** dbt-duckdb's keys that stand for Python code. */
const PYTHON_KEYS = ["plugins", "filesystems"];

const { literal, quote } = duckdb;

export function isFile(path: string): boolean {
  return !/^(:memory:|\w{2,}:)/.test(path);
}

function entriesOf(profile: JsonObject, key: string, required: string): JsonObject[] {
  return [profile[key] ?? []].flat().map((entry, at) => {
    if (isObject(entry) && typeof entry[required] === "string") return entry;
    throw new WhorlError("BAD_PROFILE", `entry ${at + 1} of the DuckDB target's \`${key}\` has no \`${required}\``, {
      hint: "Add it in profiles.yml.",
    });
  });
}

function sqlValue(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(sqlValue).join(", ")}]`;
  if (!isObject(value)) return literal((value ?? null) as string | number | boolean | null);
  const pairs = Object.entries(value).map(([key, item]) => `${literal(key)}: ${sqlValue(item)}`);
  return `map {${pairs.join(", ")}}`;
}

/** The same, with the text of each of these keys out of any quotes. */
function unquoting(entry: JsonObject, keys: readonly string[]): JsonObject {
  const plain = keys.flatMap((key) => (typeof entry[key] === "string" ? [[key, unquoted(entry[key])]] : []));
  return { ...entry, ...Object.fromEntries(plain) };
}

/** A secret's `extra_http_headers` may be a map that is written out in SQL. */
function optionList(options: JsonObject): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  const written = given.map(
    ([key, value]) => `${key} ${key === "extra_http_headers" && typeof value === "string" ? value : sqlValue(value)}`,
  );
  return written.length > 0 ? `(${written.join(", ")})` : "";
}

/** Three of an attachment's keys may stand among its `options`. */
function attachmentsOf(profile: JsonObject): JsonObject[] {
  return entriesOf(profile, "attach", "path").map((entry) => {
    const given = isObject(entry.options) ? entry.options : {};
    const { type, secret, read_only, ...options } = unquoting(given, Object.keys(given));
    return {
      type,
      secret,
      ...unquoting(entry, ["alias", "type", "secret"]),
      read_only: entry.read_only || read_only,
      options,
    };
  });
}

function extension(entry: Json): string {
  const name = literal(expandHome(String(isObject(entry) ? entry.name : entry)));
  const repository = isObject(entry) && entry.repo ? expandHome(unquoted(String(entry.repo))) : undefined;
  const from = repository ? ` from ${/^\w+$/.test(repository) ? repository : literal(repository)}` : "";
  // These are part of the driver, and installing them would need the network.
  if (/^'(json|icu|parquet|autocomplete|core_functions)'$/i.test(name)) return `load ${name}`;
  return `install ${name}${from}; load ${name}`;
}

function secret({ name, persistent, ...options }: JsonObject, at: number): string {
  const title = quote(String(name ?? `_whorl_secret_${at + 1}`));
  return `create or replace ${persistent ? "persistent " : ""}secret ${title} ${optionList(options)}`;
}

function isDuckdbFile({ path, type }: JsonObject): boolean {
  return isFile(String(path)) && /^duckdb$/i.test(String(type ?? "duckdb")) && !/\.sqlite3?$/.test(String(path));
}

function attachment(entry: JsonObject, { baseDir, readOnly }: EngineOptions): string {
  const written = String(entry.path);
  const isLocal = isFile(written) && /^(duckdb|sqlite)$/i.test(String(entry.type ?? "duckdb"));
  const remote = isMotherduckPath(written) ? written.replace(/\?.*/s, "") : written;
  const path = isLocal ? resolvePath(baseDir, written) : remote;
  if (readOnly && (written === MEMORY || (isLocal && !entry.read_only && !existsSync(path)))) {
    return standIn(String(entry.alias ?? parse(path).name));
  }
  const options = optionList({
    type: entry.type,
    secret: entry.secret,
    ...(isObject(entry.options) ? entry.options : {}),
    ...(readOnly || entry.read_only ? { read_only: true } : {}),
  });
  return `attach if not exists ${literal(path)}${entry.alias ? ` as ${quote(String(entry.alias))}` : ""} ${options}`;
}

/** An empty database in place of a file that a read-only command must not create. */
function standIn(name: string): string {
  return `attach if not exists '${MEMORY}' as ${quote(name)}`;
}

function secretsOf(profile: JsonObject): JsonObject[] {
  const chain = profile.use_credential_provider === "aws" ? [{ type: "s3", provider: "credential_chain" }] : [];
  // As in dbt-duckdb, quotes in any other value are part of it.
  return [...entriesOf(profile, "secrets", "type"), ...chain].map((each) =>
    unquoting(each, ["name", "type", "provider"]),
  );
}

/** MotherDuck's own are left out: they must be set before it is reached. */
function settingsOf({ settings }: JsonObject): string[] {
  const given = Object.entries(isObject(settings) ? settings : {}).filter(([name]) => !motherduckOption(name));
  return given.map(([name, value]) => `set ${name} = ${sqlValue(value)}`);
}

function configOf({ config_options: options }: JsonObject): Record<string, string> {
  return Object.fromEntries(
    Object.entries(isObject(options) ? options : {}).map(([name, value]) => [name, `${value}`]),
  );
}

function extensionsOf({ extensions }: JsonObject): string[] {
  return [extensions ?? []].flat().map(extension);
}

function under(key: string, statements: readonly string[]): DuckdbProfile["setup"] {
  return statements.map((sql) => ({ key, sql }));
}

export function readProfile(options: EngineOptions): DuckdbProfile {
  const { profile, baseDir, readOnly, emit } = options;
  if (profile.remote) {
    throw new WhorlError("BAD_PROFILE", "whorl cannot reach DuckDB through `remote`", {
      hint: "Give the target a `path`.",
    });
  }
  for (const key of PYTHON_KEYS) {
    const ignored = [profile[key] ?? []].flat().filter((each) => !isMotherduckPlugin(each));
    const names = ignored.map((each) => (isObject(each) ? (each.module ?? each.fs) : each)).join(", ");
    const text = `The target's \`${key}\` is ignored, as whorl loads no Python code of dbt-duckdb's: ${names}.`;
    if (ignored.length > 0) emit({ kind: "log", level: "info", text });
  }
  const written = String(profile.path ?? MEMORY);
  const file = isFile(written) ? resolvePath(baseDir, written) : written;
  const isMissing = readOnly && isFile(written) && !existsSync(file);
  const path = isMissing ? MEMORY : file;
  const attachments = attachmentsOf(profile);
  const hosted = usesMotherduck(profile) ? motherduckOptions(profile, attachments) : {};
  const [atOpening, beforeAttaching] = isMotherduckPath(written) ? [hosted, {}] : [{}, hosted];
  const settings = settingsOf(profile);
  return {
    path,
    config: {
      file_search_path: usualSearchPath(options),
      ...atOpening,
      ...configOf(profile),
      ...(readOnly && path !== MEMORY ? { access_mode: "read_only" } : {}),
    },
    setup: [
      ...under("path", isMissing ? [standIn(parse(file).name)] : []),
      ...under("extensions", extensionsOf(profile)),
      ...under("settings", settings),
      ...under("secrets", secretsOf(profile).map(secret)),
      ...under(
        "plugins",
        Object.entries(beforeAttaching).map(([name, value]) => `set ${name} = ${literal(value)}`),
      ),
      ...under(
        "attach",
        attachments.map((entry) => attachment(entry, options)),
      ),
    ],
    settings: isMissing ? [`use ${quote(parse(file).name)}`, ...settings] : settings,
    checkpoints: !readOnly && isFile(written),
    attachesServer: !attachments.every(isDuckdbFile) || !(isFile(written) || written === MEMORY),
  };
}

/** What a Python model's own DuckDB takes of the profile. Attachments reach it through whorl, and it stores no secret. */
export function profileForPython({ profile }: EngineOptions): Pick<DuckdbProfile, "config" | "setup" | "settings"> {
  const { access_mode: _mode, ...config } = configOf(profile);
  const secrets = secretsOf(profile).map((entry, at) => secret({ ...entry, persistent: false }, at));
  const setup = [...under("extensions", extensionsOf(profile)), ...under("secrets", secrets)];
  return { config, setup, settings: settingsOf(profile) };
}

/** DuckDB takes its time zone and calendar from the host. */
export function filesOf({ profile, baseDir }: EngineOptions): WarehouseFiles | undefined {
  const databases = [{ path: profile.path ?? MEMORY }, ...attachmentsOf(profile)];
  if (!databases.every(isDuckdbFile)) return undefined;
  return {
    databases: databases.map(({ path }) => resolvePath(baseDir, String(path))),
    surroundings: () => Intl.DateTimeFormat().resolvedOptions(),
  };
}

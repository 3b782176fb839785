// dbt-postgres's profile, as what pg connects with and the statements that set a connection up.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import type { Json, JsonObject } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import type { ClientConfig } from "pg";
import type { EngineOptions } from "../engine.ts";
import { holderName } from "../shared/holder.ts";
import { ProfileReader } from "../shared/profile.ts";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] as const;

export interface PostgresProfile {
  readonly database: string;
  /** For messages. */
  readonly address: string;
  /** With TLS and without, in the order that `sslmode` tries them. */
  readonly ways: readonly ClientConfig[];
  readonly retries: number;
  readonly setup: readonly string[];
}

/** Where libpq, and so dbt, looks for a TLS setting that the profile leaves out: in a variable, and then in its own folder. */
function withLibpqDefaults(profile: JsonObject): JsonObject {
  const appData = process.platform === "win32" && process.env.APPDATA;
  const folder = appData ? join(appData, "postgresql") : join(homedir(), ".postgresql");
  const given = (key: string, file?: string): Json => {
    const usual = file && join(folder, file);
    return profile[key] || process.env[`PG${key.toUpperCase()}`] || (usual && existsSync(usual) ? usual : null);
  };
  return {
    ...profile,
    sslmode: given("sslmode"),
    sslrootcert: given("sslrootcert", "root.crt"),
    sslcrl: given("sslcrl", "root.crl"),
    sslcert: given("sslcert", "postgresql.crt"),
    sslkey: given("sslkey", "postgresql.key"),
  };
}

/** As in libpq, `require` checks the certificate only if it is given a root, and only `verify-full` checks the name. */
function tlsOf(profile: ProfileReader, mode: (typeof SSL_MODES)[number]): ConnectionOptions {
  const ca = profile.text("sslrootcert") === "system" ? undefined : profile.file("sslrootcert");
  // Anyone can have a public root sign a certificate, so without the name it would prove nothing.
  if (!ca && mode === "verify-ca")
    profile.fail("sslrootcert", "must name a file for sslmode verify-ca", "Add it, or use verify-full.");
  return {
    ca,
    crl: ca && profile.file("sslcrl"),
    cert: profile.file("sslcert"),
    key: profile.file("sslkey"),
    passphrase: profile.text("sslpassword"),
    rejectUnauthorized: mode === "verify-full" || ca !== undefined,
    ...(mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
}

function modeOf(profile: ProfileReader): (typeof SSL_MODES)[number] {
  if (profile.text("sslrootcert") === "system") return profile.choice("sslmode", ["verify-full"], "verify-full");
  return profile.choice("sslmode", SSL_MODES, "prefer");
}

export function readProfile(options: EngineOptions): PostgresProfile {
  const profile = new ProfileReader({ ...options, profile: withLibpqDefaults(options.profile) });
  const [host, port] = [profile.required("host"), profile.count("port", 5432, 65_535)];
  const database = profile.required("dbname", "database");
  const config: ClientConfig = {
    host,
    port,
    database,
    user: profile.required("user"),
    password: profile.text("password", "pass"),
    application_name: profile.text("application_name") ?? holderName(),
    connectionTimeoutMillis: profile.count("connect_timeout", 10) * 1000,
    keepAlive: true,
    keepAliveInitialDelayMillis: (profile.count("keepalives_idle", 0) || 60) * 1000,
  };
  const mode = host.startsWith("/") ? "disable" : modeOf(profile);
  const plain = { ...config, ssl: false };
  const ways: ClientConfig[] = mode === "disable" ? [] : [{ ...config, ssl: tlsOf(profile, mode) }];
  if (mode === "prefer") ways.push(plain);
  else if (mode === "disable" || mode === "allow") ways.unshift(plain);

  const role = profile.text("role");
  const settings = {
    search_path: profile.text("search_path"),
    role: role && (/^"(.*)"$/.exec(role)?.[1] ?? role.toLowerCase()),
  };
  const setup = Object.entries(settings).flatMap(([name, value]) =>
    value ? [`select set_config('${name}', ${postgres.literal(value)}, false)`] : [],
  );
  return { database, address: `${host}:${port}`, ways, retries: profile.count("retries", 1), setup };
}

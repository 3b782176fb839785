// dbt-trino's profile, as the coordinator's address and the headers of each request.
import type { AgentOptions } from "node:https";
import { stringList } from "@whorl/core";
import type { EngineOptions } from "../engine.ts";
import { ProfileReader } from "../shared/profile.ts";

const METHODS = ["none", "ldap", "jwt", "certificate"] as const;
const OPEN_HEADER = /^x-trino-(?!extra-credential$)/;

export interface TrinoProfile {
  readonly url: URL;
  readonly catalog: string;
  readonly schema: string;
  readonly tls: AgentOptions;
  /** Trino's own headers, which go wherever a query is sent on to. Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  /** The headers that may hold a secret. They go only to the origin of `url`. */
  readonly credentials: Readonly<Record<string, string>>;
  readonly properties: ReadonlyMap<string, string>;
  readonly roles: ReadonlyMap<string, string>;
  readonly retries: number;
}

function authorizationOf(profile: ProfileReader, method: (typeof METHODS)[number]): string | undefined {
  if (method === "jwt") return `Bearer ${profile.required("jwt_token").trim()}`;
  if (method !== "ldap") return undefined;
  return `Basic ${Buffer.from(`${profile.required("user")}:${profile.required("password")}`).toString("base64")}`;
}

/** `cert` is a file of trusted certificates, or whether to check the server's at all. */
function tlsOf(profile: ProfileReader): AgentOptions {
  const switched = /^(true|false)$/i.exec(profile.text("cert") ?? "true")?.[1]?.toLowerCase();
  return {
    ca: switched ? undefined : profile.file("cert"),
    rejectUnauthorized: switched !== "false",
    cert: profile.file("client_certificate"),
    key: profile.file("client_private_key"),
  };
}

/** A host's zone has no name where `TZ` spells out its rule, as `JST-9` does. Its present offset then stands for it. */
function hostTimeZone(): string {
  const name: string | undefined = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (name && !/^(Etc\/Unknown|GMT[+-].*)$/.test(name)) return name;
  return new Date().toTimeString().replace(/.* GMT([+-]\d\d)(\d\d).*/, "$1:$2");
}

export function readProfile(options: EngineOptions): TrinoProfile {
  const profile = new ProfileReader(options);
  const method = profile.choice("method", METHODS, "none");
  const scheme = method === "none" ? profile.choice("http_scheme", ["http", "https"], "http") : "https";
  const host = profile.required("host");
  const address = `${scheme}://${host}:${profile.count("port", scheme === "http" ? 8080 : 443, 65_535)}/v1/statement`;
  if (host.includes("/") || !URL.canParse(address))
    profile.fail("host", "must be a host's name, without a scheme or a port");
  const user =
    profile.text("impersonation_user") ?? (method === "none" ? profile.required("user") : profile.text("user"));
  const authorization = authorizationOf(profile, method);
  const headers = Object.entries({
    "x-trino-user": user,
    "x-trino-time-zone": profile.text("timezone") ?? hostTimeZone(),
    "x-trino-client-tags": stringList(options.profile.client_tags).join(","),
    "x-trino-client-capabilities": "PARAMETRIC_DATETIME,PATH",
    ...Object.fromEntries(profile.entries("http_headers").map(([name, value]) => [name.toLowerCase(), value])),
    ...(authorization && { authorization }),
  }).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const role = (name: string): string => (/^(all|none)$/i.test(name) ? name.toUpperCase() : `ROLE{${name}}`);
  return {
    url: new URL(address),
    catalog: profile.required("database", "catalog"),
    schema: profile.required("schema"),
    tls: tlsOf(profile),
    headers: Object.fromEntries(headers.filter(([name]) => OPEN_HEADER.test(name))),
    credentials: Object.fromEntries(headers.filter(([name]) => !OPEN_HEADER.test(name))),
    properties: new Map(
      profile.entries("session_properties").map(([name, value]) => [name, encodeURIComponent(value)]),
    ),
    roles: new Map(profile.entries("roles").map(([catalog, name]) => [catalog, encodeURIComponent(role(name))])),
    retries: profile.count("retries", 5),
  };
}

// What every artifact says of the command that wrote it.
import type { DataMask, Environment, JsonObject, Mask } from "@whorl/core";
import { type ArtifactFormat, schemaUrl } from "./files.ts";

export interface ArtifactContext {
  /** The folder that artifacts go to. */
  readonly dir: string;
  readonly invocationId: string;
  /** Milliseconds since the epoch. */
  readonly startedAt: number;
  readonly env: Environment;
  /** For messages, which only people read. */
  readonly mask: Mask;
  /** For all else. */
  readonly dataMask: DataMask;
  /** Whether a snapshot's SQL lies in a folder of its file's name, as since dbt 1.12. Each version fails on the other's layout. */
  readonly snapshotFolders: boolean;
}

/** The release whose formats these are. Tools choose their reader by it. */
export const DBT_VERSION = "1.11.7";
const CUSTOM_PREFIX = "DBT_ENV_CUSTOM_ENV_";

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

/** JSON would write a whole number without a point, and Python would not read a float. So it gets a microsecond more. */
export function duration(seconds: number): number {
  return Number.isInteger(seconds) ? seconds + 1e-6 : seconds;
}

/** dbt times two steps. whorl does not tell them apart, so the first takes no time. */
export function timingOf(started: string, completed: string): JsonObject[] {
  return [
    { name: "compile", started_at: started, completed_at: started },
    { name: "execute", started_at: started, completed_at: completed },
  ];
}

export function customEnv({ env, dataMask }: Pick<ArtifactContext, "env" | "dataMask">): JsonObject {
  const names = Object.keys(env).filter((name) => name.startsWith(CUSTOM_PREFIX));
  return dataMask.value(Object.fromEntries(names.map((name) => [name.slice(CUSTOM_PREFIX.length), env[name] ?? ""])));
}

export function metadataOf(format: ArtifactFormat, origin: ArtifactContext): JsonObject {
  return {
    dbt_schema_version: schemaUrl(format),
    dbt_version: DBT_VERSION,
    generated_at: isoTime(Date.now()),
    invocation_id: origin.invocationId,
    invocation_started_at: isoTime(origin.startedAt),
    env: customEnv(origin),
  };
}

// One command, resolved from its flags and `DBT_*` variables. It is plain JSON without secrets, so `retry` can replay it.
import type { JsonObject } from "./json.ts";
import type { AuditNode } from "./node.ts";

export type IndirectSelection = "eager" | "cautious" | "buildable" | "empty";

/** Which project, and as which target. Paths are absolute. */
export interface ProjectOptions {
  /** As typed: `build`, `run-operation`, `source freshness`. */
  readonly command: string;
  readonly projectDir: string;
  readonly profilesDir?: string;
  readonly profile?: string;
  readonly target?: string;
  readonly targetPath?: string;
  readonly logPath?: string;
  /** The YAML text of `--vars`: parsing it to JSON would turn 1.0 into 1. */
  readonly vars?: string;
  readonly cache: boolean;
  /** Whether `require-dbt-version` is checked; absent leaves it to the project. */
  readonly versionCheck?: boolean;
  /** The size up to which a seed is known by its text; absent leaves it to the project. */
  readonly maximumSeedSizeMib?: number;
}

export interface SelectionOptions {
  readonly select: readonly string[];
  readonly exclude: readonly string[];
  readonly selector?: string;
  readonly resourceTypes: readonly string[];
  readonly excludeResourceTypes: readonly string[];
  readonly indirectSelection: IndirectSelection;
  readonly includeStaleUpstreams: boolean;
  readonly state?: string;
  readonly defer: boolean;
  readonly deferState?: string;
  readonly favorState: boolean;
  readonly deferTo?: string;
  readonly deferSourcesTo?: string;
  /** Whether the selected nodes with history that this target lacks are first cloned from the one that is deferred to. */
  readonly cloneIncrementals?: boolean;
}

/** Bounds as typed. The cursor ones are inclusive; `eventTimeEnd` is exclusive, as in dbt. */
export interface CursorOptions {
  readonly startCursorTs?: string;
  readonly endCursorTs?: string;
  readonly startCursorInt?: string;
  readonly endCursorInt?: string;
  readonly eventTimeStart?: string;
  readonly eventTimeEnd?: string;
}

export interface BuildOptions {
  /** Whether unit tests, audits, tasks and assets, and SQL analysis run. */
  readonly tests: boolean;
  readonly audits: boolean;
  readonly scripts: boolean;
  readonly sqlAnalysis: boolean;
  /** `--load` or `--no-load`; absent leaves it to the project. */
  readonly load?: boolean;
  readonly reload: boolean;
  readonly force: boolean;
  readonly fullRefresh: boolean;
  readonly verify: boolean;
  readonly empty: boolean;
  /** The text of `--sample`. In an invocation it has a start and an end, so that a retry reads the same rows. */
  readonly sample?: string;
  readonly failFast: boolean;
  /** Whether the whole selection goes live together, or not at all. */
  readonly atomic: boolean;
  /** Whether it goes on from the last command. */
  readonly isRetry: boolean;
  readonly storeFailures: boolean;
  /** The YAML text of `--warn-error-options`; `--warn-error` is `{error: all}`. */
  readonly warnErrorOptions?: string;
  /** Whether an audit's warning counts as a failure (`--warn-error`, or its options). */
  readonly auditWarningsFail: boolean;
  /** Names or unique ids of audits that only warn, this once. */
  readonly waive: readonly string[];
  /** Absent leaves it to the profile. */
  readonly concurrency?: number;
  /** In seconds. */
  readonly lockTimeout: number;
}

export interface CompileOptions {
  /** False leaves the CTEs of ephemeral parents out of what `compile` gives. */
  readonly injectEphemeralCtes?: boolean;
}

export interface Invocation extends ProjectOptions, SelectionOptions, CursorOptions, BuildOptions, CompileOptions {
  /** For templates and artifacts alone: the other flags that were given, such as `quiet`, under dbt's names. */
  readonly givenFlags?: JsonObject;
}

/** `store_failures_as` outranks `store_failures`, which outranks the flag. */
export function storesFailures({ config }: AuditNode, invocation: Invocation): boolean {
  if (config.store_failures_as) return config.store_failures_as !== "ephemeral";
  return Boolean(config.store_failures ?? invocation.storeFailures);
}

/** Whether the rows that an audit finds can fail it in this command, and not only warn. */
export function canFail({ name, unique_id: id, config }: AuditNode, { auditWarningsFail, waive }: Invocation): boolean {
  const isError = String(config.severity ?? "error").toLowerCase() === "error";
  return (isError || auditWarningsFail) && !waive.includes(name) && !waive.includes(id);
}

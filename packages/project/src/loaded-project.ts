// What loading a project takes and gives.
import type {
  Cache,
  Emit,
  Environment,
  Hash,
  Invocation,
  JsonObject,
  Project,
  QueryNode,
  Relation,
  Renderer,
  Warning,
} from "@whorl/core";
import type { ProjectMemory } from "./cache/memory.ts";

export interface LoadContext {
  readonly env: Environment;
  readonly hash: Hash;
  readonly emit: Emit;
  /** For `--defer-to`: only the profile's names (type, database, schema) must resolve, so its credentials may be unset. */
  readonly withoutSecrets?: boolean;
  readonly memory?: ProjectMemory;
}

export interface RendererOptions {
  readonly invocation: Invocation;
  /** By unique id, the relations that stand in for nodes which are not built here. */
  readonly deferred: ReadonlyMap<string, Relation>;
  /** The unique ids of the selected nodes. */
  readonly selected: Iterable<string>;
  readonly invocationId: string;
  /** Milliseconds since the epoch. */
  readonly startedAt: number;
  readonly emit: Emit;
}

export interface ProjectCache extends Cache {
  /** Writes what changed to `target/`. Call it once, at the end of a command. */
  save(): void;
}

export interface LoadedProject {
  readonly project: Project;
  /** The profile's rendered output, secrets included. */
  readonly profile: JsonObject;
  /** Values to mask in whatever is printed or stored. */
  readonly secrets: readonly string[];
  /** Whether a secret is spelt like something that the project shows anyway, such as a schema's name. */
  readonly isOpenSecret: (secret: string) => boolean;
  readonly cache: ProjectCache;
  /** As dbt_project.yml gives them, relative to the project. */
  readonly cleanTargets: readonly string[];
  createRenderer(options: RendererOptions): Renderer;
  /** The node for `compile --inline` and `show --inline`. */
  inlineNode(sql: string, flag?: string): QueryNode;
}

/** dbt_project.yml alone, for `clean`, `deps` and `debug`. It needs no profile. */
export interface ProjectSummary {
  readonly name: string;
  /** The profile that it names. */
  readonly profile: string | null;
  /** These four are absolute. */
  readonly dir: string;
  readonly targetPath: string;
  readonly logPath: string;
  readonly packagesPath: string;
  readonly cleanTargets: readonly string[];
  readonly flags: JsonObject;
  /** Those of vars.yml, as written. */
  readonly fileVars: JsonObject;
  /** The version of dbt that whorl acts as for this project. */
  readonly dbtVersion: string;
  /** Of its deprecated keys. */
  readonly warnings: readonly Warning[];
}

export interface LoadedProfile {
  /** The absolute path of the profiles.yml that was used. */
  readonly file: string;
  readonly target: Project["target"];
  /** The rendered output, secrets included. */
  readonly profile: JsonObject;
  readonly secrets: readonly string[];
  /** Whether Jinja made any of the values that templates see as `target`. */
  readonly isTemplated: boolean;
  /** Of what is deprecated in profiles.yml. */
  readonly warnings: readonly Warning[];
}

/** A project whose settings are known, and whose nodes have not been read. */
export interface OpenedProject extends LoadedProfile {
  readonly summary: ProjectSummary;
  readonly cache: ProjectCache;
  /** Throws all of the project's errors at once. */
  load(): LoadedProject;
}

// One run as plain data: where its files come from, and what is done with them.

import type { Environment, Host, QueryPort } from "@whorl/core";
import type { CommandCheck, ConnectionFlags, StepCommand, StepFlags } from "../config/command.ts";
import type { Import } from "../config/imports.ts";
import type { WrittenFile } from "../store/kept-files.ts";
import type { RecordedRun, RecordedStep, RunSubject } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { StreamName } from "./child.ts";

export type ProjectSource =
  /** `origin` is `dir` itself, or the folder that it was deployed from, as `version`. */
  | { readonly kind: "folder"; readonly dir: string; readonly origin: string; readonly version?: number }
  | { readonly kind: "repository"; readonly url: string; readonly revision: string; readonly root: string };

export interface JobStep {
  readonly command: StepCommand;
  /** Its failure does not fail the run. */
  readonly optional?: boolean;
}

export interface RunPlan {
  readonly subject: RunSubject;
  readonly source: ProjectSource;
  /** The base of relative database paths and secret files. */
  readonly dataDir: string;
  /** The base of imported folders. */
  readonly baseDir: string;
  /** A folder whose profiles.yml and env.yml serve a project that has none. */
  readonly fallbackDir: string | undefined;
  readonly steps: readonly JobStep[];
  readonly connection: ConnectionFlags;
  readonly environment: string | undefined;
  readonly envVars: ReadonlyMap<string, string>;
  readonly imports: readonly Import[];
  readonly dbtVersion: string | undefined;
  /** Undefined allows every host. */
  readonly allowedHosts: readonly string[] | undefined;
  readonly writeback: boolean;
  readonly timeoutMs?: number;
}

export type RunEvent =
  | { readonly type: "run-started"; readonly run: RecordedRun }
  | { readonly type: "run-ended"; readonly run: RecordedRun; readonly files: readonly WrittenFile[] }
  | { readonly type: "step-started" | "step-ended"; readonly run: RecordedRun; readonly step: RecordedStep }
  | { readonly type: "output"; readonly line: string; readonly stream: StreamName }
  | { readonly type: "warning"; readonly message: string };

export interface ProfileRequest extends ConnectionFlags {
  readonly projectDir: string;
  readonly env: Host["env"];
  /** The variables that are to be queried, and so are not in `env` yet. */
  readonly pending: readonly string[];
}

export interface QueryRequest extends ProfileRequest {
  readonly signal: AbortSignal;
}

/** What runs need from the command line's side. */
export interface Services {
  readonly host: Pick<Host, "cwd" | "env" | "self" | "signal">;
  /** The host's variables, with its `.env` as that file is now. */
  readonly currentEnv: () => Environment;
  readonly store: Store;
  readonly checkCommand: CommandCheck;
  /** Those of the flags typed for the run that this step is to get. */
  readonly flagsFor?: (step: StepCommand) => StepFlags;
  /** The passwords and tokens of the profile's output. */
  readonly profileSecrets?: (request: ProfileRequest) => readonly string[];
  readonly emit: (event: RunEvent) => void;
  /** Lends a connection to the project's warehouse, for the SQL values of variables. */
  readonly withWarehouse: <T>(
    request: QueryRequest,
    work: (port: Pick<QueryPort, "query">) => Promise<T>,
  ) => Promise<T>;
}

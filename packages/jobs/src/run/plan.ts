// One run as plain data: where its files come from, and what is done with them.

import type { Environment, Host, QueryPort } from "@whorl/core";
import type { Findings } from "../alerts/findings.ts";
import type { Advice } from "../alerts/recovery.ts";
import type { CommandCheck, ConnectionFlags, StepCommand, StepFlags } from "../config/command.ts";
import type { Import } from "../config/imports.ts";
import type { Retries } from "../config/jobs-file.ts";
import type { WrittenFile } from "../store/kept-files.ts";
import type { RunSettings } from "../store/run-settings.ts";
import type { RecordedRun, RecordedStep, RunSubject } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { StreamName } from "./child.ts";

export type ProjectSource =
  /** `origin` is `dir` itself, or the folder that it was deployed from, as `version` of `project`. */
  | {
      readonly kind: "folder";
      readonly dir: string;
      readonly origin: string;
      readonly project?: string;
      readonly version?: number;
    }
  | { readonly kind: "repository"; readonly url: string; readonly revision: string; readonly root: string };

export interface JobStep {
  readonly command: StepCommand;
  /** For a job: the command without the flags that were typed for the run. */
  readonly written?: StepCommand;
  /** It is one of the `steps` of jobs.yml, and not built in. */
  readonly isListed?: boolean;
  /** Its failure does not fail the run. */
  readonly optional?: boolean;
}

/** Where a retry takes up an earlier run. Steps are given by their position in the retry. */
export interface Resumption {
  readonly runId: number;
  /** These are left out. */
  readonly done: readonly number[];
  /** This one goes on from the results that it left. */
  readonly unfinished: number | undefined;
  /** How far the listed steps have moved, as a built-in step was added or removed before them. */
  readonly shift: number;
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
  readonly retries?: Retries;
  /** The audits that were waived for the whole run. */
  readonly waive?: readonly string[];
  /** For a job: what a retry of this run will need. */
  readonly settings?: RunSettings;
  readonly resumes?: Resumption;
}

export interface ListedStep {
  readonly command: StepCommand;
  readonly written: StepCommand;
  readonly position: number;
}

/** The position of a plan's first step. Before it comes the fetching of the project, which is in no plan. */
export const FIRST_POSITION = 2;

export function listedSteps({ steps }: RunPlan): ListedStep[] {
  return steps.flatMap(({ command, written = command, isListed }, at) =>
    isListed ? { command, written, position: at + FIRST_POSITION } : [],
  );
}

export interface EndedRun {
  readonly run: RecordedRun;
  readonly files: readonly WrittenFile[];
  readonly findings: Findings;
  readonly recovery: readonly Advice[];
}

export type RunEvent =
  | { readonly type: "run-started"; readonly run: RecordedRun }
  | ({ readonly type: "run-ended" } & EndedRun)
  | { readonly type: "step-started" | "step-ended"; readonly run: RecordedRun; readonly step: RecordedStep }
  | { readonly type: "output"; readonly line: string; readonly stream: StreamName }
  | { readonly type: "warning"; readonly message: string }
  | { readonly type: "notice"; readonly message: string };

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
  /** The flags that were typed for the run. */
  readonly flags: StepFlags;
  /** The flags that a step has, and the names of all that its command takes. */
  readonly flagsOf: (step: StepCommand) => { readonly given: StepFlags; readonly accepted: readonly string[] };
  /** Takes over a delivery of alerts, so that the caller need not wait for it. */
  readonly deliver?: (delivery: Promise<void>) => void;
  /** The passwords and tokens of the profile's output. */
  readonly profileSecrets?: (request: ProfileRequest) => readonly string[];
  /** The name of the target that the request leads to. Undefined if the profile cannot be read. */
  readonly targetOf?: (request: ProfileRequest) => string | undefined;
  readonly emit: (event: RunEvent) => void;
  /** Lends a connection to the project's warehouse, for the SQL values of variables. */
  readonly withWarehouse: <T>(
    request: QueryRequest,
    work: (port: Pick<QueryPort, "query">) => Promise<T>,
  ) => Promise<T>;
}

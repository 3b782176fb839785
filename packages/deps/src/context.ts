// What every part of one `deps` command shares.

import { existsSync } from "node:fs";
import type { Environment, Json, Place } from "@whorl/core";
import { isWithin, resolvePath } from "@whorl/core";

export interface DepsOptions {
  readonly projectDir: string;
  readonly projectName: string;
  /** Where packages are installed. */
  readonly packagesPath: string;
  readonly env: Environment;
  /** Renders the Jinja in a setting, with secrets in reach. */
  readonly render: (text: string, place: Place) => Json;
  /** Hub releases whose `require-dbt-version` excludes this are passed over. Undefined turns that check off. */
  readonly dbtVersions: readonly string[] | undefined;
  /** Resolves afresh even when the lock file is current. */
  readonly upgrade?: boolean;
  /** Writes the lock file and installs nothing. */
  readonly lockOnly?: boolean;
  readonly add?: Addition;
  readonly signal: AbortSignal;
  /** `name` is for `--warn-error-options`. It throws where that makes the warning an error. */
  readonly warn: (name: string, message: string) => void;
}

export interface Addition {
  /** `NAME@VERSION`, or a path. */
  readonly package: string;
  readonly source: "hub" | "git" | "local";
}

export interface DepsContext extends DepsOptions {
  /** A new, empty folder on the same disk as the installed packages, removed when the command ends. */
  scratch(): string;
}

/** In a job's copy of a project, a path that leads out of the copy, or to what it lacks, starts from the original. */
export function localPath(path: string, { projectDir, env }: DepsOptions): string {
  const here = resolvePath(projectDir, path);
  const copied = isWithin(here, projectDir) && existsSync(here);
  return copied || !env.WHORL_COPIED_FROM ? here : resolvePath(env.WHORL_COPIED_FROM, path);
}

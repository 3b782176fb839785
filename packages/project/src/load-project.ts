// The ways into a project: all of it, its dbt_project.yml alone, or its profile.
import { type Environment, type ProjectOptions, WhorlError } from "@whorl/core";
import type { LoadContext, LoadedProfile, LoadedProject, ProjectSummary } from "./loaded-project.ts";

export function loadProject(options: ProjectOptions, _context: LoadContext): LoadedProject {
  throw new WhorlError("NOT_IMPLEMENTED", `Cannot read ${options.projectDir} yet`);
}

export function readProjectSummary(options: ProjectOptions, _env: Environment): ProjectSummary {
  throw new WhorlError("NOT_IMPLEMENTED", `Cannot read ${options.projectDir} yet`);
}

export function readProfile(options: ProjectOptions, _env: Environment): LoadedProfile {
  throw new WhorlError("NOT_IMPLEMENTED", `Cannot read ${options.projectDir} yet`);
}

// What a run needs from dbt_project.yml: the project's name, and the folders that steps write to.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Environment, resolvePath, WhorlError } from "@whorl/core";
import { readSection } from "./section.ts";
import { renderText } from "./template.ts";

/** Paths are as the file gives them. */
export interface ProjectFolders {
  readonly name: string | undefined;
  readonly target: string;
  readonly logs: string;
  readonly packages: string;
}

export function readProjectFolders(dir: string, env: Environment): ProjectFolders {
  if (!existsSync(join(dir, "dbt_project.yml"))) {
    throw new WhorlError("NO_PROJECT", `There is no dbt_project.yml in ${dir}.`);
  }
  const settings = readSection(dir, "dbt_project.yml");
  const setting = (key: string): string | undefined => {
    try {
      return settings.read(key, (text) => renderText(text, undefined, env));
    } catch {
      // It may need a variable that only the step has. If it is wrong, the step says so.
      return undefined;
    }
  };
  return {
    name: setting("name"),
    target: setting("target-path") ?? "target",
    logs: setting("log-path") ?? "logs",
    packages: setting("packages-install-path") ?? "dbt_packages",
  };
}

/** Whether the project lists packages and has none installed. */
export function needsPackages(dir: string, env: Environment): boolean {
  const listed = ["packages.yml", "dependencies.yml"].some(
    (file) => existsSync(join(dir, file)) && readSection(dir, file).has("packages"),
  );
  const folder = resolvePath(dir, readProjectFolders(dir, env).packages);
  return listed && !(existsSync(folder) && readdirSync(folder).length > 0);
}

// Everything on disk that a parse reads.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PackageSettings } from "../settings/package-settings.ts";
import type { ProjectSettings } from "../settings/project-settings.ts";
import { SELECTORS_FILE } from "../settings/selectors.ts";
import { type PackageFiles, readPackageFiles } from "./package-files.ts";
import { readText } from "./read-text.ts";

export interface PackageSources extends PackageSettings {
  readonly files: PackageFiles;
}

export interface ProjectSources {
  readonly settings: ProjectSettings;
  /** The root project first. */
  readonly packages: readonly PackageSources[];
  /** The text of selectors.yml; empty without one. */
  readonly selectors: string;
}

export function readSources(settings: ProjectSettings): ProjectSources {
  const selectors = join(settings.root.dir, SELECTORS_FILE);
  return {
    settings,
    packages: settings.packages.map((each) => ({ ...each, files: readPackageFiles(each, settings.summary.flags) })),
    selectors: existsSync(selectors) ? readText(selectors, SELECTORS_FILE) : "",
  };
}

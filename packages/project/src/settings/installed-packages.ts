// The packages that `deps` has installed, checked against those that the project declares.
import { existsSync, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { WhorlError } from "@whorl/core";
import { readMapping } from "../files/entry.ts";
import { isFolder } from "../files/package-files.ts";
import { readText } from "../files/read-text.ts";
import type { ProjectSummary } from "../loaded-project.ts";
import { Problems } from "../problems.ts";
import type { YamlRenderer } from "../render/yaml-renderer.ts";
import { type PackageSettings, readProjectFile, renderSettings } from "./package-settings.ts";

export function readInstalledPackages(summary: ProjectSummary, renderer: YamlRenderer): PackageSettings[] {
  const { dir, packagesPath } = summary;
  const installPath = relative(dir, packagesPath).replaceAll(sep, "/");
  const folders = (isFolder(packagesPath) ? readdirSync(packagesPath).sort() : []).filter(
    (name) => !/^(\.|__)/.test(name) && isFolder(join(packagesPath, name)),
  );
  checkInstalled(dir, folders.length, installPath);

  const problems = new Problems();
  const names = new Set([summary.name]);
  const packages = problems.each(folders, (folder) => {
    const settings = renderSettings(readProjectFile(join(packagesPath, folder), `${installPath}/${folder}/`), renderer);
    if (names.has(settings.name))
      settings.entry.fail("name", `Two packages are named '${settings.name}'`, "Remove one, and run `whorl deps`.");
    names.add(settings.name);
    return settings;
  });
  problems.throwErrors();
  return packages;
}

/** A declaration does not tell its package's folder, so this counts, as dbt does. */
function checkInstalled(dir: string, installed: number, installPath: string): void {
  for (const file of ["packages.yml", "dependencies.yml"]) {
    if (!existsSync(join(dir, file))) continue;
    const entry = readMapping(readText(join(dir, file), file), file);
    const declared = entry.list("packages").length;
    if (declared <= installed) continue;
    const message = `${declared} ${declared === 1 ? "package is" : "packages are"} declared, but ${installPath} holds ${installed}`;
    throw new WhorlError("PACKAGES_MISSING", message, { place: entry.placeOf("packages"), hint: "Run `whorl deps`." });
  }
}

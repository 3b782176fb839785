// The packages that `deps` has installed, checked against those that the project declares.
import { existsSync, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { isObject, WhorlError } from "@whorl/core";
import { type Entry, readMapping } from "../files/entry.ts";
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
  checkInstalled(dir, folders, installPath);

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

function listedIn(dir: string, file: string): Entry | undefined {
  return existsSync(join(dir, file)) ? readMapping(readText(join(dir, file), file), file) : undefined;
}

/** A declaration does not tell its package's folder, so this counts, as dbt does. The lock file also lists the packages' own. */
function checkInstalled(dir: string, folders: readonly string[], installPath: string): void {
  const lists = ["packages.yml", "dependencies.yml"].flatMap((file) => listedIn(dir, file) ?? []);
  if (lists.every((entry) => entry.list("packages").length === 0)) return;
  for (const entry of [listedIn(dir, "package-lock.yml") ?? [], lists].flat()) {
    const listed = entry.list("packages");
    if (listed.length <= folders.length) continue;
    const names = listed.flatMap((each) => (isObject(each) && typeof each.name === "string" ? each.name : []));
    const missing = names.filter((name) => !folders.includes(name)).join(", ");
    const message = `${listed.length} ${listed.length === 1 ? "package is" : "packages are"} declared, but ${installPath} holds ${folders.length}${missing && ` and lacks ${missing}`}`;
    throw new WhorlError("PACKAGES_MISSING", message, { place: entry.placeOf("packages"), hint: "Run `whorl deps`." });
  }
}

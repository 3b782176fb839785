// `clean`: deletes the folders of `clean-targets`, but nothing in them that cannot be rebuilt.
import { readdirSync, realpathSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expandHome, isWithin, resolvePath, throwAll, WhorlError, warning } from "@whorl/core";
import { type ProjectSummary, readProjectInputs, readProjectSummary } from "@whorl/project";
import type { Call } from "../call.ts";
import { type Irreplaceable, irreplaceableUnder, located, withLinkTarget } from "../inspecting/irreplaceable.ts";
import { withWarnings } from "../warnings/filter.ts";

export interface Cleaned {
  /** As `clean-targets` has it. */
  readonly name: string;
  /** Their paths are relative to the project. */
  readonly kept: readonly Irreplaceable[];
}

const PROJECT_FILE = "dbt_project.yml";
const OWN_FILES =
  `${PROJECT_FILE} profiles.yml packages.yml dependencies.yml selectors.yml jobs.yml env.yml .git`.split(" ");

function removeAllBut(path: string, kept: readonly string[]): void {
  if (kept.includes(path)) return;
  const inner = kept.filter((file) => isWithin(file, path));
  if (inner.length === 0) rmSync(path, { recursive: true, force: true });
  else for (const name of readdirSync(path)) removeAllBut(join(path, name), inner);
}

function refusal(target: string, cause: string, hint: string): WhorlError {
  return new WhorlError("BAD_CLEAN_TARGET", `'${target}' ${cause}, so nothing was deleted.`, {
    place: { file: PROJECT_FILE },
    hint,
  });
}

/** Deletes nothing unless every target may be cleaned. `mayLeaveProject` allows targets outside the project. */
export function clean(call: Call, mayLeaveProject: boolean): Promise<Cleaned[]> {
  const summary = readProjectSummary(call.options, call.env);
  return withWarnings(call, summary, (send) => {
    const { cleanTargets, dir, packagesPath } = summary;
    if (cleanTargets.includes("dbt_modules") && !cleanTargets.some((name) => resolvePath(dir, name) === packagesPath)) {
      const text = `clean-targets lists dbt_modules, but packages are installed in ${relative(dir, packagesPath)}. List that.`;
      send(warning("PackageInstallPathDeprecation", text, { file: PROJECT_FILE }));
    }
    return removeTargets(call, summary, mayLeaveProject);
  });
}

function removeTargets({ options, cwd, env }: Call, summary: ProjectSummary, mayLeaveProject: boolean): Cleaned[] {
  const dir = realpathSync.native(summary.dir);
  const generated = [summary.targetPath, summary.logPath, summary.packagesPath];
  const inputs = readProjectInputs({ ...options, projectDir: dir }, env, generated);
  const own = [
    ...OWN_FILES.map((name) => join(dir, name)),
    ...(options.profilesDir ? [join(options.profilesDir, "profiles.yml")] : []),
    ...inputs.folders,
    ...(env.WHORL_HOME ? [resolvePath(cwd, env.WHORL_HOME)] : []),
    expandHome("~"),
  ].flatMap(withLinkTarget);

  const targets = summary.cleanTargets.map((name) => ({ name, path: located(resolvePath(dir, name)) }));
  throwAll(
    targets.flatMap(({ name, path }) => {
      if (own.some((each) => isWithin(each, path))) {
        return refusal(name, "holds the project's own files", "Take it out of clean-targets.");
      }
      if (isWithin(path, dir) || mayLeaveProject) return [];
      return refusal(name, "is outside the project", "Add --no-clean-project-files-only to delete it.");
    }),
  );
  const removals = targets.map(({ name, path }) => {
    const isGenerated = generated.some((folder) => isWithin(path, located(folder)));
    // `deps` gives back all that a package holds.
    const found = path === located(summary.packagesPath) ? [] : irreplaceableUnder(path, inputs, isGenerated);
    const kept = found.filter((file) => !targets.some((target) => target.path === file.path));
    return { name, path, isGenerated, kept };
  });
  // whorl's own folders are cleaned around such files. Any other folder that holds one is listed by mistake.
  throwAll(
    removals.flatMap(({ name, isGenerated, kept: [first] }) => {
      if (isGenerated || !first) return [];
      const hint = "Take the folder out of clean-targets. To delete such a file, list it there by its own name.";
      return refusal(name, `holds ${relative(dir, first.path)}, ${first.what}`, hint);
    }),
  );
  return removals.map(({ name, path, kept }) => {
    const spared = kept.map((file) => file.path);
    removeAllBut(path, spared);
    return { name, kept: kept.map((file) => ({ ...file, path: relative(dir, file.path) })) };
  });
}

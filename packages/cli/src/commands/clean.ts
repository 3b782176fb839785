// `whorl clean`: deletes the folders of `clean-targets`, but nothing in them that cannot be rebuilt.
import { readdirSync, realpathSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expandHome, isWithin, resolvePath, throwAll, WhorlError } from "@whorl/core";
import { irreplaceableUnder, located, withLinkTarget } from "../cleaning/irreplaceable.ts";
import type { Command } from "../command.ts";
import { dbtEnv } from "../flags/flag.ts";
import { projectOptionsOf } from "../flags/invocation.ts";

const PROJECT_FILE = "dbt_project.yml";
const OWN_FILES = [
  PROJECT_FILE,
  "profiles.yml",
  "packages.yml",
  "dependencies.yml",
  "selectors.yml",
  "jobs.yml",
  "env.yml",
  ".git",
];
const LISTED_FILES = 5;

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

export const clean: Command = {
  name: "clean",
  describe: "Delete the project's clean-targets",
  options: {
    "clean-project-files-only": {
      type: "boolean",
      negative: true,
      env: dbtEnv("CLEAN_PROJECT_FILES_ONLY"),
      describe: "Delete targets outside the project too",
    },
  },
  async run(context): Promise<number> {
    const { args, host, printer } = context;
    const { readProjectInputs, readProjectSummary } = await import("@whorl/project");
    const options = projectOptionsOf(context);
    const summary = readProjectSummary(options, host.env);
    const dir = realpathSync.native(summary.dir);
    const generated = [summary.targetPath, summary.logPath, summary.packagesPath];
    const inputs = readProjectInputs({ ...options, projectDir: dir }, host.env, generated);
    const own = [
      ...OWN_FILES.map((name) => join(dir, name)),
      ...(options.profilesDir ? [join(options.profilesDir, "profiles.yml")] : []),
      ...inputs.folders,
      ...(host.env.WHORL_HOME ? [resolvePath(host.cwd, host.env.WHORL_HOME)] : []),
      expandHome("~"),
    ].flatMap(withLinkTarget);

    const targets = summary.cleanTargets.map((name) => ({ name, path: located(resolvePath(dir, name)) }));
    throwAll(
      targets.flatMap(({ name, path }) => {
        if (own.some((each) => isWithin(each, path))) {
          return refusal(name, "holds the project's own files", "Take it out of clean-targets.");
        }
        const allowed = isWithin(path, dir) || args.boolean("clean-project-files-only") === false;
        return allowed
          ? []
          : refusal(name, "is outside the project", "Add --no-clean-project-files-only to delete it.");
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
    for (const { name, path, kept } of removals) {
      removeAllBut(
        path,
        kept.map((file) => file.path),
      );
      printer.info(`Cleaned ${name}`);
      for (const file of kept.slice(0, LISTED_FILES)) printer.info(`  Kept ${relative(dir, file.path)}, ${file.what}`);
      if (kept.length > LISTED_FILES) printer.info(`  Kept ${kept.length - LISTED_FILES} more files`);
    }
    return 0;
  },
};

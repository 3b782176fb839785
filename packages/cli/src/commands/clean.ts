// `whorl clean`: deletes the folders of `clean-targets`, and never the project's own files.
import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isObject, isWithin, parseYaml, stringList, throwAll, WhorlError } from "@whorl/core";
import type { Command } from "../command.ts";
import { dbtEnv } from "../flags/flag.ts";
import { projectOptionsOf } from "../flags/invocation.ts";

const PROJECT_FILE = "dbt_project.yml";
const USUAL_FOLDERS = {
  "model-paths": "models",
  "seed-paths": "seeds",
  "snapshot-paths": "snapshots",
  "analysis-paths": "analyses",
  "macro-paths": "macros",
  "test-paths": "tests",
  "function-paths": "functions",
};

/** Links above the last name are followed, as deleting would follow them. */
function located(dir: string, path: string): string {
  const full = resolve(dir, path);
  return existsSync(dirname(full)) ? join(realpathSync.native(dirname(full)), basename(full)) : full;
}

function sourcePaths(dir: string): string[] {
  const { value } = parseYaml(readFileSync(join(dir, PROJECT_FILE), "utf8"), PROJECT_FILE);
  const folders = Object.entries({ ...USUAL_FOLDERS, ...(isObject(value) ? value : {}) });
  const paths = folders.filter(([key]) => key.endsWith("-paths")).flatMap(([, each]) => stringList(each));
  return [PROJECT_FILE, ...paths].map((path) => located(dir, path));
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
    const { readProjectSummary } = await import("@whorl/project");
    const summary = readProjectSummary(projectOptionsOf(context), host.env);
    const dir = realpathSync.native(summary.dir);
    const sources = sourcePaths(dir);
    const refusals = summary.cleanTargets.flatMap((target) => {
      const refuse = (cause: string, hint: string): WhorlError =>
        new WhorlError("BAD_CLEAN_TARGET", `'${target}' ${cause}, so nothing was deleted.`, {
          place: { file: PROJECT_FILE },
          hint,
        });
      const path = located(dir, target);
      if (sources.some((source) => isWithin(source, path))) {
        return refuse("holds the project's own files", "Take it out of clean-targets.");
      }
      const allowed = isWithin(path, dir) || args.boolean("clean-project-files-only") === false;
      return allowed ? [] : refuse("is outside the project", "Add --no-clean-project-files-only to delete it.");
    });
    throwAll(refusals);
    for (const target of summary.cleanTargets) {
      rmSync(located(dir, target), { recursive: true, force: true });
      printer.info(`Cleaned ${target}`);
    }
    return 0;
  },
};

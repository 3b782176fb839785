// `whorl init`: makes a new project. It asks nothing, and overwrites nothing.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { badUsage, resolvePath } from "@whorl/core";
import { defineCommand } from "../command.ts";

function quoted(path: string): string {
  return /\s/.test(path) ? `"${path}"` : path;
}

export const init = defineCommand({
  name: "init",
  positionals: "[folder]",
  describe: "Make a new project, in this folder or a new one",
  options: {
    engine: { type: "string", choices: ["sqlite", "duckdb"], describe: "The profile's engine, the first by default" },
    // dbt's init ends with `debug`, and whorl's does not.
    "skip-debug": { type: "boolean" },
    "skip-profile-setup": { type: "boolean", aliases: ["s"], describe: "Write no profiles.yml" },
  },
  async run({ args, typed, host, printer }): Promise<void> {
    const { starterFiles } = await import("../starter-project.ts");
    const dir = resolvePath(resolvePath(host.cwd, args.projectDir ?? "."), args.folder ?? ".");
    // A project's name must be an identifier, as templates reach its macros by it.
    const name = basename(dir)
      .replace(/\W+/g, "_")
      .replace(/^(?![a-z])/i, "project_");
    const hasProfile = args.skipProfileSetup || args.profile !== undefined;
    if (hasProfile && args.engine !== undefined) {
      throw badUsage("--engine is for a new profile, and none is written with --profile or --skip-profile-setup.");
    }
    const engine = hasProfile ? undefined : (args.engine ?? "sqlite");
    const target = typed.includes("target") ? args.target : undefined;
    const profilesDir = typed.includes("profiles-dir") ? resolvePath(host.cwd, args.profilesDir ?? "") : dir;
    const files = Object.entries(starterFiles({ name, profile: args.profile ?? name, engine, target }))
      .filter(([path]) => path !== ".gitignore" || !existsSync(join(dir, path)))
      .map(([path, text]) => [join(path === "profiles.yml" ? profilesDir : dir, path), text] as const);
    const taken = files.find(([path]) => existsSync(path))?.[0];
    if (taken) {
      const isShared = dirname(taken) === profilesDir && profilesDir !== dir;
      throw badUsage(
        `${taken} exists already, so nothing was written.`,
        isShared ? "Use one of its profiles with --profile NAME." : "Name a new folder: whorl init NAME.",
      );
    }
    for (const [path, text] of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: "wx" });
    }
    const folder = relative(host.cwd, dir);
    const enter = folder ? `  cd ${quoted(folder)}\n` : "";
    // The project is not looked in for a profile while DBT_PROFILES_DIR names another folder.
    const needsFlag = engine && args.profilesDir !== undefined;
    const flags = needsFlag ? ` --profiles-dir ${quoted(relative(dir, profilesDir) || ".")}` : "";
    printer.info(`Made the project ${name}. Build it with:\n\n${enter}  whorl build${flags}`);
  },
});

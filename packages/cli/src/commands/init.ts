// `whorl init`: makes a new project. It asks nothing, and overwrites nothing.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Command } from "../command.ts";
import { badUsage } from "../flags/args.ts";

export const init: Command = {
  name: "init",
  positionals: "[folder]",
  describe: "Make a new project, in this folder or a new one",
  options: {
    engine: { type: "string", choices: ["sqlite", "duckdb"], describe: "The profile's engine, the first by default" },
    "skip-profile-setup": { type: "boolean", aliases: ["s"], describe: "Write no profiles.yml" },
  },
  async run({ args, host, printer }): Promise<number> {
    const { starterFiles } = await import("../starter-project.ts");
    const dir = resolve(host.cwd, args.text("project-dir") ?? ".", args.text("folder") ?? ".");
    // A project's name must be an identifier, as templates reach its macros by it.
    const name = basename(dir)
      .replace(/\W+/g, "_")
      .replace(/^(?![a-z])/i, "project_");
    const hasProfile = args.boolean("skip-profile-setup") || args.text("profile") !== undefined;
    if (hasProfile && args.text("engine") !== undefined) {
      throw badUsage("--engine is for a new profile, and none is written with --profile or --skip-profile-setup.");
    }
    const engine = hasProfile ? undefined : (args.text("engine") ?? "sqlite");
    const files = Object.entries(starterFiles({ name, profile: args.text("profile") ?? name, engine })).filter(
      ([path]) => path !== ".gitignore" || !existsSync(join(dir, path)),
    );
    const taken = files.find(([path]) => existsSync(join(dir, path)))?.[0];
    if (taken)
      throw badUsage(
        `${join(dir, taken)} exists already, so nothing was written.`,
        "Name a new folder: whorl init NAME.",
      );
    for (const [path, text] of files) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text, { flag: "wx" });
    }
    const folder = relative(host.cwd, dir);
    const enter = folder ? `  cd ${/\s/.test(folder) ? `"${folder}"` : folder}\n` : "";
    // The new profile is in the project, which is not looked in while DBT_PROFILES_DIR names another folder.
    const flags = engine && args.text("profiles-dir") !== undefined ? " --profiles-dir ." : "";
    printer.info(`Made the project ${name}. Build it with:\n\n${enter}  whorl build${flags}`);
    return 0;
  },
};

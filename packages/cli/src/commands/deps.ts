// `whorl deps`: installs the packages that packages.yml or dependencies.yml lists.
import { badUsage } from "@whorl/core";
import type { Addition, ResolvedPackage } from "@whorl/deps";
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";

function packageText({ name, source, version, latest }: ResolvedPackage): string {
  const newer = latest && latest !== version ? ` (${latest} is the newest)` : "";
  return `${name}${version ? ` ${version}` : ""} from ${source}${newer}`;
}

export const deps: Command = {
  name: "deps",
  describe: "Install the project's packages",
  options: {
    upgrade: { type: "boolean", describe: "Resolve afresh, whatever package-lock.yml says" },
    lock: { type: "boolean", describe: "Write package-lock.yml and install nothing" },
    "add-package": { type: "string", describe: "Add NAME@VERSION, or a local path, to the list first" },
    source: { type: "string", choices: ["hub", "git", "local"], describe: "Where the added package is" },
  },
  async run(context): Promise<number> {
    const { args, printer } = context;
    const [added, source] = [args.text("add-package"), args.text("source")];
    if (source && added === undefined) throw badUsage("--source goes only with --add-package.");
    const lockOnly = args.boolean("lock");
    const { installPackages } = await import("@whorl/workspace/deps");
    const { packages, written } = await installPackages(callOf(context), {
      upgrade: args.boolean("upgrade"),
      lockOnly,
      add: added === undefined ? undefined : { package: added, source: (source ?? "hub") as Addition["source"] },
    });
    if (packages.length === 0) printer.info("The project lists no packages.");
    for (const each of packages) printer.info(`${lockOnly ? "Locked" : "Installed"} ${packageText(each)}`);
    for (const file of written) printer.info(`Wrote ${file}`);
    return 0;
  },
};

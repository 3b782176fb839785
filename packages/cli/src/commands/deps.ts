// `whorl deps`: installs the packages that packages.yml or dependencies.yml lists.
import { badUsage } from "@whorl/core";
import type { ResolvedPackage } from "@whorl/deps";
import { defineCommand } from "../command.ts";

function packageText({ name, source, version, latest }: ResolvedPackage): string {
  const newer = latest && latest !== version ? ` (${latest} is the newest)` : "";
  return `${name}${version ? ` ${version}` : ""} from ${source}${newer}`;
}

export const deps = defineCommand({
  name: "deps",
  describe: "Install the project's packages",
  options: {
    upgrade: { type: "boolean", describe: "Resolve afresh, whatever package-lock.yml says" },
    lock: { type: "boolean", describe: "Write package-lock.yml and install nothing" },
    "add-package": { type: "string", describe: "Add NAME@VERSION, or a local path, to the list first" },
    source: { type: "string", choices: ["hub", "git", "local"], describe: "Where the added package is" },
  },
  async run({ args, call, printer }): Promise<void> {
    const { addPackage, source, upgrade, lock: lockOnly } = args;
    if (source && addPackage === undefined) throw badUsage("--source goes only with --add-package.");
    const add = addPackage === undefined ? undefined : { package: addPackage, source: source ?? "hub" };
    const { installPackages } = await import("@whorl/workspace/deps");
    const { packages, written } = await installPackages(call, { upgrade, lockOnly, add });
    if (packages.length === 0) printer.info("The project lists no packages.");
    for (const each of packages) printer.info(`${lockOnly ? "Locked" : "Installed"} ${packageText(each)}`);
    for (const file of written) printer.info(`Wrote ${file}`);
  },
});

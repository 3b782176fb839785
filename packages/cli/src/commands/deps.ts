// `whorl deps`: installs the packages that packages.yml or dependencies.yml lists.
import { isObject, type JsonObject, parseYaml } from "@whorl/core";
import type { Addition, ResolvedPackage } from "@whorl/deps";
import type { Command } from "../command.ts";
import { badUsage } from "../flags/args.ts";
import { invocationOf, projectOptionsOf } from "../flags/invocation.ts";
import { messagePrinter } from "../output/events.ts";
import { warningPolicy } from "../output/warnings.ts";

function readVars(text: string | undefined): JsonObject {
  const vars = parseYaml(text ?? "", "--vars").value ?? {};
  if (isObject(vars)) return vars;
  throw badUsage("--vars must be a YAML mapping.", "For example: --vars '{key: value}'.");
}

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
    const { args, host, printer } = context;
    const [{ runDeps }, { readProjectSummary }] = await Promise.all([import("@whorl/deps"), import("@whorl/project")]);
    const options = projectOptionsOf(context);
    const project = readProjectSummary(options, host.env);
    printer.logTo(project.logPath);
    const emit = messagePrinter(printer, args, warningPolicy(invocationOf(context, project.flags).warnErrorOptions));
    const [added, source] = [args.text("add-package"), args.text("source")];
    if (source && added === undefined) throw badUsage("--source goes only with --add-package.");
    const lockOnly = args.boolean("lock");
    const { packages, written } = await runDeps({
      projectDir: project.dir,
      projectName: project.name,
      packagesPath: project.packagesPath,
      env: host.env,
      vars: readVars(options.vars),
      dbtVersion: args.boolean("version-check") === false ? undefined : project.dbtVersion,
      upgrade: args.boolean("upgrade"),
      lockOnly,
      add: added === undefined ? undefined : { package: added, source: (source ?? "hub") as Addition["source"] },
      signal: host.signal,
      warn: (name, text) => emit({ kind: "warning", name, text }),
    });
    if (packages.length === 0) printer.info("The project lists no packages.");
    for (const each of packages) printer.info(`${lockOnly ? "Locked" : "Installed"} ${packageText(each)}`);
    for (const file of written) printer.info(`Wrote ${file}`);
    return 0;
  },
};

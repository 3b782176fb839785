// `whorl project deploy`, `alter`, `list`, `describe` and `drop`: named, versioned copies of projects.
import { badUsage, type JsonObject, resolvePath } from "@whorl/core";
import type { Defaults, Deployment } from "@whorl/jobs";
import type { Command } from "../command.ts";
import { camelCase } from "../flags/flag.ts";
import { FOLDER_FLAGS, SCREEN_FLAGS } from "../flags/global.ts";
import { jobsCommand } from "../production/command.ts";
import { JSON_FLAG, SETTING_FLAGS, settingsOf } from "../production/settings.ts";

const VERSION_HEADINGS = ["VERSION", "DEPLOYED", "FROM"];

function deploymentJson({ name, live, versions, defaults }: Deployment): JsonObject {
  return {
    name,
    live_version: live.number,
    args: defaults.args ?? null,
    environment: defaults.environment ?? null,
    writeback: defaults.writeback ?? true,
    dbt_version: defaults.dbtVersion ?? null,
    external_access: defaults.externalAccess ?? [],
    versions: versions.map(({ number, sourceDir, createdAt }) => ({
      version: number,
      source: sourceDir,
      deployed_at: new Date(createdAt).toISOString(),
    })),
  };
}

const deploy = jobsCommand({
  name: "project deploy",
  positionals: "<name> [folder]",
  describe: "Copy a folder (the working one by default) as the next version of a deployed project",
  options: SETTING_FLAGS,
  globals: FOLDER_FLAGS,
  async run({ args, printer, jobs, services }) {
    const folder = resolvePath(services.host.cwd, args.folder ?? "");
    const { name, live, versions } = await jobs.deploy(services, args.name, folder, settingsOf(args));
    printer.info(`Deployed ${live.sourceDir} as ${name}, version ${live.number}.`);
    const before = versions.at(-2)?.sourceDir;
    if (before !== undefined && before !== live.sourceDir) {
      printer.info(`Relative paths now start there. Databases and files that earlier runs wrote stay in ${before}.`);
    }
  },
});

const alter = jobsCommand({
  name: "project alter",
  positionals: "<name>",
  describe: "Change a deployed project's defaults, or which version is live",
  options: {
    ...SETTING_FLAGS,
    unset: { type: "list", choices: Object.keys(SETTING_FLAGS), describe: "Forget these defaults" },
    "live-version": { type: "integer", min: 1, describe: "Make this version the one that runs" },
  },
  globals: SCREEN_FLAGS,
  async run({ args, typed, printer, jobs, services }) {
    const { unset: forgotten = [], liveVersion } = args;
    const both = forgotten.find((flag) => typed.includes(flag));
    if (both) throw badUsage(`Give --${both} or --unset ${both}, not both.`);
    const set = settingsOf(args);
    const unset = forgotten.map(camelCase) as (keyof Defaults)[];
    if ([...Object.values(set), ...unset, liveVersion].every((value) => value === undefined)) {
      throw badUsage("Nothing was given to alter.", "See 'whorl project alter --help'.");
    }
    const { name, live } = await jobs.alter(services, args.name, { set, unset, liveVersion });
    printer.info(`Altered ${name}. Version ${live.number} is live.`);
  },
});

const list = jobsCommand({
  name: "project list",
  describe: "List the deployed projects",
  options: JSON_FLAG,
  globals: SCREEN_FLAGS,
  async run({ jobs, show, services, print }) {
    const all = await jobs.listDeployments(services.store);
    const rows = all.map(({ name, live }) => [name, ...show.versionCells(live)]);
    const text = all.length === 0 ? "No project is deployed." : show.aligned([["NAME", ...VERSION_HEADINGS], ...rows]);
    print(all.map(deploymentJson), text);
  },
});

const describe = jobsCommand({
  name: "project describe",
  positionals: "<name>",
  describe: "Show a deployed project's defaults and versions",
  options: JSON_FLAG,
  globals: SCREEN_FLAGS,
  async run({ args, jobs, show, services: { store }, print }) {
    const deployment = await jobs.getDeployment(store, args.name);
    const { name, live, versions, defaults } = deployment;
    const files = store.projectFolder(name, live.number);
    const facts = [
      ["Name", name],
      ["Live version", String(live.number)],
      ["Files", files],
      ["Arguments", defaults.args ?? "run"],
      ["Environment", defaults.environment ?? "(env.yml's default)"],
      ["Writeback", String(defaults.writeback ?? true)],
      ["dbt version", defaults.dbtVersion ?? "(whorl's default)"],
      ["External access", defaults.externalAccess?.join(", ") || "(none)"],
    ];
    const history = show.aligned([VERSION_HEADINGS, ...versions.map(show.versionCells)]);
    print({ ...deploymentJson(deployment), files }, `${show.aligned(facts)}\n\n${history}`);
  },
});

const drop = jobsCommand({
  name: "project drop",
  positionals: "<name>",
  describe: "Remove a deployed project's files; its data and its runs stay",
  options: { "if-exists": { type: "boolean", describe: "Do nothing if there is no such project" } },
  globals: SCREEN_FLAGS,
  async run({ args, printer, jobs, services: { store } }) {
    const { name, ifExists } = args;
    const absent = ifExists && !(await jobs.findDeployment(store, name));
    if (!absent) await jobs.drop(store, name);
    printer.info(absent ? `No project is deployed as '${name}'.` : `Dropped ${name}.`);
  },
});

export const projectCommands: readonly Command[] = [deploy, alter, list, describe, drop];

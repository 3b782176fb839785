// `whorl project deploy`, `alter`, `list`, `describe` and `drop`: named, versioned copies of projects.
import { badUsage, type JsonObject, resolvePath } from "@whorl/core";
import type { Defaults, Deployment } from "@whorl/jobs";
import type { Command } from "../command.ts";
import { FOLDER_FLAGS, SCREEN_FLAGS } from "../flags/global.ts";
import { withJobs } from "../production/command.ts";
import { JSON_FLAG, SETTING_FLAGS, settingsOf } from "../production/settings.ts";

const SETTING_KEYS: Readonly<Record<string, keyof Defaults>> = {
  args: "args",
  environment: "environment",
  writeback: "writeback",
  "dbt-version": "dbtVersion",
  "external-access": "externalAccess",
};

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

const deploy: Command = {
  name: "project deploy",
  positionals: "<name> [folder]",
  describe: "Copy a folder (the working one by default) as the next version of a deployed project",
  options: SETTING_FLAGS,
  globals: FOLDER_FLAGS,
  run: withJobs(async ({ args, printer, jobs, services }) => {
    const folder = resolvePath(services.host.cwd, args.text("folder") ?? "");
    const { name, live, versions } = await jobs.deploy(services, args.text("name") ?? "", folder, settingsOf(args));
    printer.info(`Deployed ${live.sourceDir} as ${name}, version ${live.number}.`);
    const before = versions.at(-2)?.sourceDir;
    if (before !== undefined && before !== live.sourceDir) {
      printer.info(`Relative paths now start there. Databases and files that earlier runs wrote stay in ${before}.`);
    }
    return 0;
  }),
};

const alter: Command = {
  name: "project alter",
  positionals: "<name>",
  describe: "Change a deployed project's defaults, or which version is live",
  options: {
    ...SETTING_FLAGS,
    unset: { type: "list", choices: Object.keys(SETTING_KEYS), describe: "Forget these defaults" },
    "live-version": { type: "integer", min: 1, describe: "Make this version the one that runs" },
  },
  globals: SCREEN_FLAGS,
  run: withJobs(async ({ args, printer, jobs, services }) => {
    const both = args.list("unset").find((flag) => args.typed.includes(flag));
    if (both) throw badUsage(`Give --${both} or --unset ${both}, not both.`);
    const set = settingsOf(args);
    const unset = args.list("unset").flatMap((flag) => SETTING_KEYS[flag] ?? []);
    const liveVersion = args.integer("live-version");
    if ([...Object.values(set), ...unset, liveVersion].every((value) => value === undefined)) {
      throw badUsage("Nothing was given to alter.", "See 'whorl project alter --help'.");
    }
    const { name, live } = await jobs.alter(services, args.text("name") ?? "", { set, unset, liveVersion });
    printer.info(`Altered ${name}. Version ${live.number} is live.`);
    return 0;
  }),
};

const list: Command = {
  name: "project list",
  describe: "List the deployed projects",
  options: JSON_FLAG,
  globals: SCREEN_FLAGS,
  run: withJobs(async ({ args, printer, jobs, show, services }) => {
    const all = await jobs.listDeployments(services.store);
    const rows = all.map(({ name, live }) => [
      name,
      String(live.number),
      show.timeText(live.createdAt),
      live.sourceDir,
    ]);
    if (args.boolean("json")) printer.data(JSON.stringify(all.map(deploymentJson), null, 2));
    else if (all.length === 0) printer.data("No project is deployed.");
    else printer.data(show.aligned([["NAME", "VERSION", "DEPLOYED", "FROM"], ...rows]));
    return 0;
  }),
};

const describe: Command = {
  name: "project describe",
  positionals: "<name>",
  describe: "Show a deployed project's defaults and versions",
  options: JSON_FLAG,
  globals: SCREEN_FLAGS,
  run: withJobs(async ({ args, printer, jobs, show, services: { store } }) => {
    const deployment = await jobs.getDeployment(store, args.text("name") ?? "");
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
    const rows = versions.map(({ number, createdAt, sourceDir }) => [
      String(number),
      show.timeText(createdAt),
      sourceDir,
    ]);
    if (args.boolean("json")) printer.data(JSON.stringify({ ...deploymentJson(deployment), files }, null, 2));
    else printer.data(`${show.aligned(facts)}\n\n${show.aligned([["VERSION", "DEPLOYED", "FROM"], ...rows])}`);
    return 0;
  }),
};

const drop: Command = {
  name: "project drop",
  positionals: "<name>",
  describe: "Remove a deployed project's files; its data and its runs stay",
  options: { "if-exists": { type: "boolean", describe: "Do nothing if there is no such project" } },
  globals: SCREEN_FLAGS,
  run: withJobs(async ({ args, printer, jobs, services: { store } }) => {
    const name = args.text("name") ?? "";
    const absent = args.boolean("if-exists") && !(await jobs.findDeployment(store, name));
    if (!absent) await jobs.drop(store, name);
    printer.info(absent ? `No project is deployed as '${name}'.` : `Dropped ${name}.`);
    return 0;
  }),
};

export const projectCommands: readonly Command[] = [deploy, alter, list, describe, drop];

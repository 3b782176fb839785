// `whorl execute`: one recorded command, on a deployed project or on the working folder.
import { jobsCommand } from "../production/command.ts";
import { SETTING_FLAGS, STEP_FLAGS, settingsOf } from "../production/settings.ts";

export const execute = jobsCommand({
  name: "execute",
  positionals: "[name]",
  describe: "Run a command on a deployed project, or on the working folder, and keep its artifacts",
  options: {
    ...SETTING_FLAGS,
    ...STEP_FLAGS,
    "env-vars": { type: "list", describe: "KEY=VALUE pairs, which beat env.yml" },
    import: { type: "list", aliases: ["imports"], describe: "SOURCE[=ALIAS]: files to mount at ./imports/ALIAS" },
    "project-root": { type: "string", describe: "The project's folder within the working folder" },
    "if-exists": { type: "boolean", describe: "Do nothing if there is no such project" },
  },
  async run({ args, printer, jobs, services }) {
    const { name, projectRoot, ifExists, envVars = [], import: imports = [] } = args;
    const outcome = await jobs.execute(
      { ...settingsOf(args), name, projectRoot, ifExists, envVars, imports },
      services,
    );
    if (!outcome) printer.info(`There is no project ${name === undefined ? "here" : `'${name}'`}, so nothing was run.`);
    return outcome?.exitCode ?? 0;
  },
});

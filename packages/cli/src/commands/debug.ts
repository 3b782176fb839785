// `whorl debug`: checks the project file, the profile and the connection, and goes on past whichever fails.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describeError, WhorlError } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { VERSION } from "../version.ts";

/** Only these are shown, so that no credential can be, whatever an engine calls it. */
const SHOWN_KEYS = ["type", "path", "host", "port", "user", "dbname", "database", "catalog", "schema", "threads"];
const LOCK_TIMEOUT_SECONDS = 5;

export const debug = defineCommand({
  name: "debug",
  describe: "Check the project file, the profile and the connection",
  options: {
    connection: { type: "boolean", describe: "Check only the profile and the connection" },
    "config-dir": { type: "boolean", describe: "Print the folder of profiles.yml, and stop" },
  },
  async run({ args, call, printer }): Promise<number> {
    const { readProfile, readProjectSummary } = await import("@whorl/project");
    const { withReader } = await import("@whorl/workspace/connect");
    const { options, env } = call;
    if (args.configDir) {
      const near = existsSync(join(options.projectDir, "profiles.yml")) ? options.projectDir : undefined;
      printer.data(options.profilesDir ?? near ?? join(env.HOME ?? homedir(), ".dbt"));
      return 0;
    }

    let failed = 0;
    async function check<T>(name: string, work: () => T | Promise<T>): Promise<T | undefined> {
      try {
        const outcome = await work();
        printer.info(`${name.padEnd(18)}${printer.paint("green", "OK")}`);
        return outcome;
      } catch (error) {
        if (!(error instanceof WhorlError || error instanceof AggregateError)) throw error;
        failed++;
        const cause = describeError(error).replace(/^/gm, "  ");
        printer.line({ level: "error", text: `${name.padEnd(18)}${printer.paint("red", "ERROR")}\n${cause}` });
        return undefined;
      }
    }
    const detail = (key: string, value: unknown): void => printer.info(`  ${key.padEnd(16)}${value}`);

    printer.info(`whorl ${VERSION}, Node ${process.versions.node}, ${process.platform} ${process.arch}`);
    if (!args.connection) {
      const summary = await check("dbt_project.yml", () => readProjectSummary(options, env));
      if (summary) {
        const { withWarnings } = await import("@whorl/workspace/warn");
        await withWarnings(call, summary, () => detail("project", `${summary.name}, in ${summary.dir}`));
      }
    }
    const found = await check("profiles.yml", () => readProfile(options, env));
    if (found) {
      printer.secrets.add(found.secrets);
      detail("file", found.file);
      detail("target", `${found.target.name}, of the profile ${found.target.profile}`);
      for (const key of SHOWN_KEYS) if (found.profile[key] !== undefined) detail(key, found.profile[key]);
      const where = { ...call, ...found, projectDir: options.projectDir, lockTimeout: LOCK_TIMEOUT_SECONDS };
      await check("Connection test", () => withReader(where, (session) => session.query("select 1")));
    }
    printer.info(failed === 0 ? "All checks passed!" : `${failed} of the checks failed.`);
    return failed === 0 ? 0 : 1;
  },
});

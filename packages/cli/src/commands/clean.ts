// `whorl clean`: deletes the folders of `clean-targets`, but nothing in them that cannot be rebuilt.
import { callOf } from "../call.ts";
import type { Command } from "../command.ts";
import { dbtEnv } from "../flags/flag.ts";

const LISTED_FILES = 5;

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
    const { args, printer } = context;
    const workspace = await import("@whorl/workspace/clean");
    for (const { name, kept } of workspace.clean(callOf(context), args.boolean("clean-project-files-only") === false)) {
      printer.info(`Cleaned ${name}`);
      for (const file of kept.slice(0, LISTED_FILES)) printer.info(`  Kept ${file.path}, ${file.what}`);
      if (kept.length > LISTED_FILES) printer.info(`  Kept ${kept.length - LISTED_FILES} more files`);
    }
    return 0;
  },
};

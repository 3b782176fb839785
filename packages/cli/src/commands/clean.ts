// `whorl clean`: deletes the folders of `clean-targets`, but nothing in them that cannot be rebuilt.
import { defineCommand } from "../command.ts";
import { withDbtEnv } from "../flags/flag.ts";

const LISTED_FILES = 5;

export const clean = defineCommand({
  name: "clean",
  describe: "Delete the project's clean-targets",
  options: withDbtEnv({
    "clean-project-files-only": { type: "boolean", negative: true, describe: "Delete targets outside the project too" },
  }),
  async run({ args, call, printer }): Promise<void> {
    const workspace = await import("@whorl/workspace/clean");
    for (const { name, kept } of await workspace.clean(call, args.cleanProjectFilesOnly === false)) {
      printer.info(`Cleaned ${name}`);
      for (const file of kept.slice(0, LISTED_FILES)) printer.info(`  Kept ${file.path}, ${file.what}`);
      if (kept.length > LISTED_FILES) printer.info(`  Kept ${kept.length - LISTED_FILES} more files`);
    }
  },
});

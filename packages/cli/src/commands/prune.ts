// `whorl prune`: removes what whorl built and no node claims any more.

import { defineCommand } from "../command.ts";
import { CONNECTION_FLAGS } from "../flags/shared.ts";
import { askingOnTerminal } from "../output/confirm.ts";
import { exitCode } from "../output/results.ts";
import { counted } from "../report/lines.ts";

export const prune = defineCommand({
  name: "prune",
  positionals: "[names..]",
  describe: "List the relations that whorl built and no node claims; drop them with --yes",
  options: {
    yes: { type: "boolean", aliases: ["y"], describe: "Drop them" },
    all: { type: "boolean", describe: "Everything that this target built, with whorl's state and staging tables" },
    select: { type: "list", aliases: ["s"], describe: "The same as giving names" },
    "lock-timeout": CONNECTION_FLAGS["lock-timeout"],
  },
  async run(context): Promise<number> {
    const { args, call, host, printer } = context;
    const { all = false, names = [], select = [], yes = false } = args;
    // Here `--yes` is typed by habit, so a terminal is asked all the same.
    const confirm = askingOnTerminal(host, printer) ?? (yes ? async (): Promise<boolean> => true : undefined);
    const workspace = await import("@whorl/workspace/prune");
    const { target, drops, dropped, failed, schemas } = await workspace.prune(
      { ...call, confirm },
      { all, names: [...names, ...select] },
      yes,
    );
    if (host.signal.aborted) return exitCode(context, true);
    const where = `in the target '${target}'`;
    const what = `${counted(dropped, "relation")} ${where}`;
    if (dropped + failed + schemas === 0) printer.info(`Nothing to prune ${where}.`);
    else if (drops) printer.info(`Dropped ${what}${failed > 0 ? `; ${failed} failed` : ""}.`);
    else printer.info(`Nothing was dropped. Add --yes to drop ${what}.`);
    return exitCode(context, failed > 0);
  },
});

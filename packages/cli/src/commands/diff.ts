// `whorl diff`: how the selected nodes' rows differ from another target's.
import { badUsage } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { CHOOSING_FLAGS, CONNECTION_FLAGS } from "../flags/shared.ts";
import { exitCode } from "../output/results.ts";

const USUAL_LIMIT = 5;

function columns(given: readonly string[] = []): string[] {
  return given.flatMap((text) => text.trim().split(/\s*,\s*/)).filter(Boolean);
}

export const diff = defineCommand({
  name: "diff",
  describe: "Compare the selected nodes' columns and rows with another target's",
  options: {
    ...CHOOSING_FLAGS,
    against: { type: "string", aliases: ["defer-to"], describe: "The target to compare with" },
    key: { type: "list", describe: "The columns that identify a row (default: as the project declares)" },
    ignore: { type: "list", describe: "Columns whose values are not compared" },
    tolerance: { type: "string", describe: "How far apart floats and decimals may be, such as 0.005 or 0.1%" },
    limit: { type: "integer", describe: `How many sample rows of each kind (default ${USUAL_LIMIT})` },
    output: { type: "string", aliases: ["format"], choices: ["text", "json", "markdown"], describe: "How to print it" },
    "exit-code": { type: "boolean", describe: "Exit with 1 when anything differs" },
    "lock-timeout": CONNECTION_FLAGS["lock-timeout"],
  },
  async run(context): Promise<number> {
    const { args, call, printer } = context;
    const { against, output, limit = USUAL_LIMIT } = args;
    if (against === undefined) throw badUsage("'diff' needs a target to compare with.", "Add --against prod, say.");
    const workspace = await import("@whorl/workspace/diff");
    const { diffMarkdown, diffText } = await import("../inspecting/print-diff.ts");
    const { diffJson } = await import("../inspecting/diff-json.ts");
    const { isSame } = await import("@whorl/inspect");
    const print = output === "json" ? diffJson : output === "markdown" ? diffMarkdown : diffText;
    printer.reserveOutput();
    const comparison = await workspace.diff(call, {
      against,
      limit,
      tolerance: args.tolerance,
      key: columns(args.key),
      ignored: columns(args.ignore),
    });
    if (print === diffText) printer.report(print(comparison));
    else printer.data(print(comparison));
    const fails = comparison.nodes.some(({ diff, error }) => error || (diff && args.exitCode && !isSame(diff)));
    return exitCode(context, fails);
  },
});

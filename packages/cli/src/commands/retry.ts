// `whorl retry`: goes on from where the last command failed.
import type { Command } from "../command.ts";
import { projectOptionsOf, projectOrWorkingPath } from "../flags/invocation.ts";
import { AUDIT_FLAGS, RUNNING_FLAGS, SHAPE_FLAGS, STATE_FLAGS } from "../flags/shared.ts";

export const retry: Command = {
  name: "retry",
  describe: "Run the last command again on its failed, withheld and skipped nodes",
  options: {
    state: { ...STATE_FLAGS.state, describe: "The folder of the run_results.json to go on from" },
    waive: AUDIT_FLAGS.waive,
    "full-refresh": SHAPE_FLAGS["full-refresh"],
    ...RUNNING_FLAGS,
  },
  async run(context): Promise<number> {
    const { args, host, printer } = context;
    const { readRunResults } = await import("@whorl/artifacts");
    const { readProjectSummary } = await import("@whorl/project");
    const { withWorkspace } = await import("../workspace/index.ts");
    const { isUnfinished, nodesToRetry, replayOf } = await import("../running/replay.ts");
    const { conclude, runNodes } = await import("../running/run-nodes.ts");

    const summary = readProjectSummary(projectOptionsOf(context), host.env);
    const state = args.text("state");
    const saved = readRunResults(state ? projectOrWorkingPath(state, summary.dir, host.cwd) : summary.targetPath);
    const { invocation, own, macro, macroArgs, link = false } = replayOf(saved, context, summary.flags);
    const unfinished = [...saved.statuses].filter(([, status]) => isUnfinished(status, invocation)).map(([id]) => id);

    return withWorkspace(
      context,
      async (ws) => {
        if (macro !== undefined && unfinished.length > 0) {
          return (await import("../running/run-macro.ts")).runMacro(ws, macro, macroArgs);
        }
        for (const id of unfinished.filter((each) => !ws.project.nodes.has(each))) {
          ws.emit({ kind: "warning", name: "RetriedNodeGone", text: `${id} is no longer in the project.` });
        }
        const selected = nodesToRetry(saved, invocation, ws.project);
        if (selected.size === 0) {
          printer.info(`Nothing to retry: the last '${invocation.command}' left no node unfinished.`);
          return conclude(ws, []);
        }
        if (invocation.command === "clone") {
          return (await import("../inspecting/run-clone.ts")).runClone(ws, link, selected);
        }
        const first = new Set([...(own ?? []), ...selected]);
        if (invocation.command !== "compile") return runNodes(ws, selected, { own: first });
        return (await import("../running/run-compile.ts")).runCompile(ws, selected, first);
      },
      invocation,
    );
  },
};

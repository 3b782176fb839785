// Stands in for the CLI, and runs a history's commands on projects that stay open, so that whatever they remember is tried too.
import { createRequire } from "node:module";
import { onTestFinished } from "vitest";
import { COMMANDS } from "../../../packages/cli/src/commands/index.ts";
import { parseCommandLine } from "../../../packages/cli/src/flags/parse.ts";
import type * as Bundle from "../../../packages/cli/src/index.ts";
import type { WhorlEvent, WhorlProject } from "../../../packages/workspace/src/library/api.ts";
import { STAGED_BUNDLE } from "../../support/engines.ts";

const require = createRequire(import.meta.url);

function textOf(event: WhorlEvent): string[] {
  if (event.kind === "warning" || (event.kind === "log" && event.level !== "debug")) return [event.text];
  if (event.kind !== "finished") return [];
  return [event.outcome, ...event.checks].map(
    ({ node, status, reasons, error }) => `${node.name} ${status} ${error?.message ?? reasons.join("; ")}`,
  );
}

/** An open project has one target, so there is one for each. The library has no `--empty`, so the CLI runs those builds in between. */
export function throughLibrary(engine: string): typeof Bundle.main {
  const bundle: typeof Bundle = require(engine === "staged" ? STAGED_BUNDLE : "../../../dist/whorl.cjs");
  const projects = new Map<string, WhorlProject>();
  const env: Record<string, string> = {};
  let lastTarget = "dev";
  onTestFinished(async () => {
    for (const project of projects.values()) await project.close();
  });

  return async (argv, host) => {
    const line = parseCommandLine(argv, COMMANDS, {});
    if (line.kind !== "command") throw new Error(`${argv.join(" ")} is no command`);
    const { target = lastTarget, ...flags } = line.args;
    lastTarget = target;
    if (flags.empty) return bundle.main(argv, host);
    // Each call reads the variables anew.
    Object.assign(env, host.env);
    const print = (text: string) => host.stdout.write(`${text}\n`);
    const options = { ...flags, onEvent: (event: WhorlEvent) => textOf(event).forEach(print) };
    try {
      if (!projects.has(target)) projects.set(target, await bundle.openProject({ projectDir: host.cwd, target, env }));
      const { status } = await projects.get(target)[line.command.name](options);
      return status === "success" ? 0 : 1;
    } catch (error) {
      for (const each of error instanceof AggregateError ? error.errors : [error]) {
        if (!(each instanceof bundle.WhorlError)) throw each;
        print(`Error: ${each.message}\n${each.hint ?? ""}`);
      }
      return 2;
    }
  };
}

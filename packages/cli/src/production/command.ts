// Lets a production command be declared without loading the jobs package until it runs.
import type * as Jobs from "@whorl/jobs";
import type { Command } from "../command.ts";
import type { Flags } from "../flags/flag.ts";
import type * as Show from "./print-runs.ts";

interface Production {
  readonly jobs: typeof Jobs;
  readonly show: typeof Show;
  readonly services: Jobs.Services;
  /** Prints `json` under `--json`, and else `text`. */
  readonly print: (json: object, text: string) => void;
}

export function jobsCommand<const Own extends Flags, Usage extends string>(
  command: Command<Own, Usage, Production>,
): Command {
  const run: Command<Own, Usage>["run"] = async (context) => {
    const { withServices } = await import("./services.ts");
    const [jobs, show] = await Promise.all([import("@whorl/jobs"), import("./print-runs.ts")]);
    const print: Production["print"] = (json, text) =>
      context.printer.data(context.args.json ? JSON.stringify(json, null, 2) : text);
    return withServices(
      context,
      async (services) => (await command.run({ ...context, jobs, show, services, print })) ?? 0,
    );
  };
  return { ...command, run };
}

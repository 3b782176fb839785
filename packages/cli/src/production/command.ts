// Lets a production command be declared without loading the jobs package until it runs.
import type * as Jobs from "@whorl/jobs";
import type { Command, Context } from "../command.ts";
import type * as Show from "./print-runs.ts";

export interface ProductionContext extends Context {
  readonly jobs: typeof Jobs;
  readonly show: typeof Show;
  readonly services: Jobs.Services;
}

export function withJobs(run: (context: ProductionContext) => Promise<number>): Command["run"] {
  return async (context) => {
    const { withServices } = await import("./services.ts");
    const [jobs, show] = await Promise.all([import("@whorl/jobs"), import("./print-runs.ts")]);
    return withServices(context, (services) => run({ ...context, jobs, show, services }));
  };
}

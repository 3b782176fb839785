// Jobs, deployed projects and the history of their runs.

export { findJob, type Job, readJobs } from "./config/jobs-file.ts";
export { type Execution, execute } from "./execute.ts";
export { cancel, type RunReport, reportOn } from "./history.ts";
export { runJob, subjectOf } from "./job.ts";
export { STATUS_NAMES } from "./notify.ts";
export type { QueryRequest, RunEvent, Services } from "./run/plan.ts";
export { nextDue } from "./scheduler.ts";
export { Server } from "./serve.ts";
export {
  alter,
  type Defaults,
  type Deployment,
  deploy,
  drop,
  findDeployment,
  getDeployment,
  listDeployments,
} from "./store/projects.ts";
export { getRetention, pruneRuns, setRetention } from "./store/retention.ts";
export { listRuns, markCutOffRuns, type Run, type StepRecord } from "./store/runs.ts";
export { openStore, type Store } from "./store/store.ts";

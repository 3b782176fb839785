// Jobs, deployed projects and the history of their runs.

export { findingLines } from "./alerts/findings-text.ts";
export type { StepFlags } from "./config/command.ts";
export { findJob, type Job, readJobs } from "./config/jobs-file.ts";
export { execute } from "./execute.ts";
export { cancel, jobStates, type RunReport, recentRuns, reportOn } from "./history.ts";
export { runJob } from "./job.ts";
export { retryJob } from "./retry.ts";
export type { EndedRun, ProfileRequest, QueryRequest, RunEvent, Services } from "./run/plan.ts";
export { JobServer } from "./serve.ts";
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
export { hasWarnings, type RecordedRun, type RecordedStep, statusName } from "./store/runs.ts";
export { openStore } from "./store/store.ts";

// Renders a ready node, gathers its facts from the warehouse, and asks the planner.
export type { BuildRecord, Differences, Unknown } from "@whorl/planner";
export { keepsHistory, voided } from "@whorl/planner";
export { SQL_ANALYSIS } from "./analysis/findings.ts";
export { type ForecastOptions, SqlForecast } from "./analysis/forecast.ts";
export { analyseAhead, explainRefusal } from "./analysis/in-build.ts";
export { CHECK_PREFIX, outcomeRow, type SurveyedCheck, surveyAudit, surveyUnitTest } from "./checks.ts";
export { recordClone } from "./clones.ts";
export type { SurveyContext } from "./context.ts";
export * from "./cursor/index.ts";
export { differencesOf } from "./differences.ts";
export { isBuilt } from "./directory.ts";
export { dressingOf } from "./dressing.ts";
export { type Draft, Ledger } from "./ledger.ts";
export { readOnlyPort, Watcher } from "./ports.ts";
export { queryOf } from "./reading.ts";
export { recordOf, type WriteFacts } from "./recording.ts";
export { type SurveyedScript, surveyScript } from "./scripts.ts";
export { type Asker, Survey, type Surveyed } from "./survey.ts";

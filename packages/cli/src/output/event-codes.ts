// dbt's code for each structured event that whorl also gives. Log readers filter by either.
import { WARNING_CODES } from "@whorl/core";

export const EVENT_CODES: Readonly<Record<string, string>> = {
  ...WARNING_CODES,
  CompiledNode: "Q042",
  JinjaLogInfo: "I062",
  LogFreshnessResult: "Q018",
  LogHookEndLine: "Q033",
  LogModelResult: "Q012",
  LogNodeResult: "Q008",
  LogSeedResult: "Q016",
  LogSnapshotResult: "Q015",
  LogTestResult: "Q007",
  MainEncounteredError: "Z002",
  NodeFinished: "Q025",
  NodeStart: "Q024",
  RunResultError: "Z024",
  RunResultWarning: "Z021",
  ShowNode: "Q041",
  SkippingDetails: "Q034",
  StatsLine: "Z023",
};

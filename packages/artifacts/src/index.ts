// Reads and writes the files that dbt leaves in target/.
export { writeCatalog } from "./catalog.ts";
export { replaceFile } from "./files.ts";
export { readManifest, type SavedManifest, writeManifest } from "./manifest.ts";
export { manifestEntry } from "./manifest-entry.ts";
export { type ArtifactContext, customEnv, DBT_VERSION } from "./metadata.ts";
export { readPastRuns, recordRun } from "./past-runs.ts";
export { writeProjectFiles } from "./project-files.ts";
export { readRunResults, resultEntry, type SavedRun, writeRunResults } from "./run-results.ts";
export { type FreshnessResult, readLoadTimes, writeSources } from "./sources.ts";
export { writeSqlFiles } from "./sql-files.ts";

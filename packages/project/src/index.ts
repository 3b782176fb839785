// Files to nodes: config, profiles, the dbt context, rendering and the cache.

export { ProjectMemory } from "./cache/memory.ts";
export { asWritten } from "./config/as-written.ts";
export { type ProjectInputs, readProjectInputs } from "./files/inputs.ts";
export { loadProject, packagesRenderer, readProfile, readProjectSettings, readProjectSummary } from "./load-project.ts";
export type * from "./loaded-project.ts";
export { dbtVersions, isSince112 } from "./settings/dbt-version.ts";
export { userSettingsPath } from "./settings/project-flags.ts";

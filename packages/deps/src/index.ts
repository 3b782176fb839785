// Resolves a project's packages and installs them.

export type { Addition, DepsOptions } from "./context.ts";
export { type ResolvedPackage, runDeps } from "./deps.ts";

// Resolves a project's packages and installs them.

export { type ResolvedPackage, runDeps } from "./deps.ts";
export type { Addition, DepsOptions } from "./session.ts";

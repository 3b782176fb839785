// Fingerprints: what a build records, and the decision to skip.
export * from "./decide.ts";
export * from "./definition.ts";
export { DATE_INPUT, editsBetween } from "./explain.ts";
export * from "./migration.ts";
export * from "./modified.ts";
export * from "./record.ts";
export * from "./unknown.ts";
export * from "./write-mode.ts";

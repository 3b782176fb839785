// Fingerprints: a node's definition, what a build records, and how the two differ.
export * from "./definition.ts";
export { DATE_INPUT, distinct, editsBetween, ORDER_INPUT } from "./explain.ts";
export * from "./facts.ts";
export { lastBuiltLogic } from "./logic.ts";
export * from "./modified.ts";
export * from "./observations.ts";
export * from "./record.ts";

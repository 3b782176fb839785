// The history of a target's writes: what is kept to undo them, and what a rollback does.
export * from "./restored-record.ts";
export * from "./rollback.ts";
export * from "./runs.ts";
export * from "./step.ts";
export * from "./undo-config.ts";
export * from "./writes.ts";

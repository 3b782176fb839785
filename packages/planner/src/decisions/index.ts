// What to do with a node, a check or a script, and what to record afterwards.
export * from "./check.ts";
export * from "./copies.ts";
export * from "./discarding.ts";
export * from "./forced.ts";
export * from "./node.ts";
export * from "./old-logic.ts";
export * from "./recording.ts";
export * from "./replay.ts";
export * from "./reuse.ts";
export * from "./script.ts";
export * from "./unrendered.ts";
export * from "./write-mode.ts";

// Cursor models: their config, and the windows that a build runs.
export { countBatches, firstBatch } from "./batches.ts";
export * from "./edits.ts";
export * from "./forgotten.ts";
export * from "./history.ts";
export { type InputRows, rowHistoryOf } from "./kept.ts";
export { marginOf, slide, widen } from "./margin.ts";
export * from "./memory.ts";
export { checkCursors, isBackfill, type Override, overrideFor, overridesOf } from "./overrides.ts";
export * from "./plan.ts";
export { type CursorType, END_OF_TIME, type Position, parsePosition, positionText, timeText } from "./position.ts";
export * from "./progress.ts";
export * from "./schedule.ts";
export * from "./settings.ts";
export { floorTo } from "./span.ts";
export * from "./steps.ts";
export * from "./windows.ts";

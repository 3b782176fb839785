// Cursor models: their config, and the windows that a build runs.
export { countBatches, firstBatch } from "./batches.ts";
export * from "./forgotten.ts";
export * from "./history.ts";
export { marginOf, slide, widen } from "./margin.ts";
export { checkCursors, isBackfill, type Override, overrideFor, overridesOf } from "./overrides.ts";
export { type CursorType, END_OF_TIME, type Position, parsePosition, positionText, timeText } from "./position.ts";
export * from "./reason.ts";
export * from "./schedule.ts";
export * from "./settings.ts";
export { floorTo } from "./span.ts";
export * from "./windows.ts";

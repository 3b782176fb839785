// Cursor models: the windows that a build runs, and what the executor needs to run them.
export { hasCursor, type Window, windowText } from "@whorl/planner";
export { batchOptions, beyond, boundsText, firstStep, nextStep, type Step } from "./batch.ts";
export { cursorFault, type Probe, trackOf, within } from "./columns.ts";
export { Journal, type WrittenBatch } from "./journal.ts";
export type { CursorPlan } from "./plan.ts";

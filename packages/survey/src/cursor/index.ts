// Cursor models: the windows that a build runs, and what the executor needs to run them.
export {
  ALL_VALUES,
  floorTo,
  greatest,
  hasCursor,
  marginOf,
  positionText,
  slide,
  subtract,
  type Window,
  watchedGrains,
  widen,
  windowText,
} from "@whorl/planner";
export * from "./batch.ts";
export { cursorFault, type Probe, type Track, trackOf, within } from "./columns.ts";
export type { CursorMemory } from "./memory.ts";
export type { CursorPlan } from "./plan.ts";

// Cursor models: the windows that a build runs, and what it takes to run them.
export {
  ALL_VALUES,
  type CursorMemory,
  firstStep,
  floorTo,
  greatest,
  hasCursor,
  marginOf,
  positionText,
  readWindow,
  type Step,
  slide,
  stepWithLocalDays,
  subtract,
  type Window,
  watchedGrains,
  widen,
  windowText,
  writeWindow,
} from "@whorl/planner";
export * from "./batch.ts";
export { cursorFault, type Probe, type Track, trackOf, within } from "./columns.ts";

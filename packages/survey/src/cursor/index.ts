// Cursor models: the windows that a build runs, and what it takes to run them.
export {
  ALL_VALUES,
  type BatchStep,
  type CursorMemory,
  firstStep,
  floorTo,
  greatest,
  hasCursor,
  marginOf,
  positionText,
  readWindow,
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
export { type CursorModel, type CursorRelation, cursorFault, cursorRelationOf, within } from "./columns.ts";

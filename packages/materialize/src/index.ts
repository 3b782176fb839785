// The materializations: a node's action in, changes out. They open no transaction, run no hook or audit, and write no record.
export type { Build, BuildContext } from "./build.ts";
export type { BatchRows, Change, NewRows, WindowUpdate, Written } from "./change.ts";
export { withFacts } from "./change.ts";
export { materializationOf } from "./choose.ts";
export { columnEffects } from "./history/column-effects.ts";
export { countRows, hasMoreRowsThan } from "./history/counting.ts";
export { shapeAfter } from "./history/next-shape.ts";
export { comparable } from "./history/same-rows.ts";
export type { Batches, Materialization } from "./materialization.ts";
export { runPythonModel } from "./python/run-model.ts";
export { versionOfFile } from "./source/source.ts";

// Looks at a project and at what it has built: lineage, diff, prune and clone.

export { type Cloned, cloneRelation } from "./clone.ts";
export { type Diff, diffRelations, isSame, type RowDiff } from "./diff/diff.ts";
export { declaredKeys } from "./diff/keys.ts";
export { parseTolerance } from "./diff/tolerance.ts";
export type { Edge, Lineage, Reach } from "./lineage/around.ts";
export { columnPointId, edgesBy, lineageAround, webOfColumns, webOfNodes } from "./lineage/around.ts";
export { type ColumnLineage, traceColumns } from "./lineage/columns.ts";
export { findColumn, findNode } from "./lineage/find.ts";
export type { Orphan } from "./prune/orphans.ts";
export { dropOrphan, dropSchema, type PruneOptions, planPruning } from "./prune/prune.ts";

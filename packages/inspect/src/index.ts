// Looks at a project and at what it has built: lineage, diff, prune and clone.

export { type Cloned, cloneRelation } from "./clone.ts";
export { type Diff, diffRelations, isSame, type RowDiff } from "./diff/diff.ts";
export { declaredKeys } from "./diff/keys.ts";
export { parseTolerance } from "./diff/tolerance.ts";
export { edgesBy, isUse, type Lineage, lineageAround, type Reach, type Stop } from "./lineage/around.ts";
export { type ColumnLineage, type NodeSql, traceColumns } from "./lineage/columns.ts";
export { findColumn, findNode } from "./lineage/find.ts";
export { possibleReaders } from "./lineage/readers.ts";
export { columnPointId } from "./lineage/uses.ts";
export { type Edge, type Point, READS_ROWS, webOfColumns, webOfNodes } from "./lineage/web.ts";
export type { Orphan } from "./prune/orphans.ts";
export { dropOrphan, dropSchema, type PruneOptions, planPruning } from "./prune/prune.ts";

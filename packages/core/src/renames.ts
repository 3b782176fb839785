// What `renamed_from` says, of a node and of its columns.
import { isObject, stringList } from "./json.ts";
import type { ColumnInfo, DataNode, Node } from "./node.ts";

/** The names that the node's table may have had, the likeliest first. As for a column, the key may stand in `meta`. */
export function formerNames({ config }: Node): string[] {
  return stringList(config.renamed_from ?? (isObject(config.meta) ? config.meta.renamed_from : undefined));
}

export interface RenamedColumn {
  readonly column: ColumnInfo;
  readonly from: string;
}

/** One for each former name of each column. */
export function renamedColumns(node: DataNode): RenamedColumn[] {
  if (node.resource_type === "function") return [];
  return Object.values(node.columns).flatMap((column) =>
    stringList(column.meta.renamed_from).map((from) => ({ column, from })),
  );
}

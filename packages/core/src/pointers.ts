// A versioned model's `latest_version_pointer`: a view of its latest version. It is a node only to the commands that
// write or drop relations, which treat it as any view. It cannot be selected or read with `ref`, and is in no artifact.
import { perObject } from "./cache.ts";
import type { ModelNode, Node } from "./node.ts";
import type { Project } from "./project.ts";

/** What the view takes from its model's config: who may read it, and as whom. */
const INHERITED = ["grants", "view_security"];

/** Undefined for any node but a latest version that has a pointer. */
export const pointerOf: (node: Node) => ModelNode | undefined = perObject((model: Node): ModelNode | undefined => {
  if (model.resource_type !== "model" || !model.whorl.pointer) return undefined;
  const { file, line, quoting, pointer } = model.whorl;
  const inherited = Object.entries(model.config).filter(([key]) => INHERITED.includes(key));
  return {
    ...model,
    ...pointer,
    // The same for every version, as the relation is.
    unique_id: `model.${model.package_name}.${model.name}__latest_version_pointer`,
    ...{ language: "sql", version: null, latest_version: null, description: "", columns: {}, constraints: [] },
    // Not a `ref`, which the project may override, and which `--empty` and `--sample` would filter.
    raw_code: `select * from {{ ${JSON.stringify(model.relation_name)} }}`,
    config: { ...Object.fromEntries(inherited), enabled: true, materialized: "view" },
    unrendered_config: {},
    contract: { enforced: false, alias_types: true, checksum: null },
    depends_on: { nodes: [model.unique_id], macros: [] },
    whorl: { file, line, quoting, pointsAt: model.unique_id },
  };
});

/** The pointers of those among these nodes that have one. */
export function pointersOf(nodes: Iterable<Node>): ModelNode[] {
  const pointers: ModelNode[] = [];
  for (const node of nodes) {
    const pointer = node.whorl.pointer && pointerOf(node);
    if (pointer) pointers.push(pointer);
  }
  return pointers;
}

/** The project with its pointers among its nodes. */
export function withPointers(project: Project): Project {
  const pointers = pointersOf(project.nodes.values()).map((pointer) => [pointer.unique_id, pointer] as const);
  return pointers.length === 0 ? project : { ...project, nodes: new Map([...project.nodes, ...pointers]) };
}

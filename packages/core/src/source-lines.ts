// From a place in a file to the node or macro whose code is there.
import { perObject } from "./cache.ts";
import type { Place } from "./error.ts";
import type { Node } from "./node.ts";
import type { Macro, Project } from "./project.ts";

export interface SourceLine {
  /** The unique id of the node or macro. */
  readonly owner: string;
  /** In the owner's code, from 1. */
  readonly line: number;
  readonly text: string;
}

/** A generic audit's own code is one call, which is in no file. */
export function writtenCode(item: Node | Macro): string | undefined {
  if (item.resource_type === "macro") return item.macro_sql;
  return "raw_code" in item && !("test_metadata" in item && item.test_metadata) ? item.raw_code : undefined;
}

/** The line of its file at which its code starts. Undefined where YAML holds the code, whose lines are then not the file's. */
export function firstLineOf(item: Node | Macro): number | undefined {
  return writtenCode(item) && !/\.ya?ml$/.test(item.whorl.file) ? item.whorl.line : undefined;
}

const ownersByFile = perObject(({ nodes, macros }: Project) => {
  const owners = new Map<string, (Node | Macro)[]>();
  for (const item of [...nodes.values(), ...macros.values()]) {
    const { file } = item.whorl;
    if (firstLineOf(item) === undefined) continue;
    if (!owners.get(file)?.push(item)) owners.set(file, [item]);
  }
  return owners;
});

export function sourceLineAt(project: Project, place: Place | undefined): SourceLine | undefined {
  if (place?.line === undefined) return undefined;
  for (const item of ownersByFile(project).get(place.file) ?? []) {
    const above = place.line - item.whorl.line;
    const text = writtenCode(item)?.split(/\r?\n/)[above];
    if (text !== undefined) return { owner: item.unique_id, line: above + 1, text };
  }
  return undefined;
}

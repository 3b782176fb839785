// What a plan says of a node that it has no SQL for.
import type { Action } from "@whorl/core";
import type { Label } from "../fingerprint/facts.ts";

export const NOTHING_TO_BUILD: Action = { kind: "skip", reasons: [{ kind: "nothing to build" }] };

export interface RenderFailure {
  readonly message: string;
  /** Whether the template tried to write, which a plan does not allow, or may have failed on what a query gave. */
  readonly cause: "write" | "query" | "other";
  /** The ids of its parents that are still to be built. */
  readonly pendingParents: readonly string[];
  /** Whether it has a relation to build that is not there yet. */
  readonly isNew: boolean;
  readonly label: Label;
}

/** A template that asks about a parent may render once that parent is built. Only `render failed` is a real error. */
export function decideUnrendered({ message, cause, pendingParents: awaited, isNew, label }: RenderFailure): Action {
  if (cause === "write") return { kind: "build", reasons: [{ kind: "render writes", message }] };
  if (cause === "other" || awaited.length === 0)
    return { kind: "build", reasons: [{ kind: "render failed", message }] };
  if (isNew) return { kind: "build", reasons: [{ kind: "new" }] };
  return { kind: "wait", reasons: [{ kind: "queries pending", inputs: awaited.map(label) }], awaited };
}

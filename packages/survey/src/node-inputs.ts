// The versions of all that a node reads: in its query, its hooks and its declared types.
import { isPythonModel, type Unknown } from "@whorl/core";
import { type Footprint, keepsHistory } from "@whorl/planner";
import { declaredTypes } from "./declared-types.ts";
import type { DefinedNode } from "./define.ts";
import type { HookReads } from "./keys.ts";
import type { Runnable } from "./reader-costs.ts";
import type { SurveyScope } from "./scope.ts";
import type { Surveyed } from "./surveyed.ts";
import { withoutTrustedReads } from "./trusted-reads.ts";
import type { Reader } from "./versions.ts";

/** What the inputs of a node follow from. */
export interface Reading extends Pick<DefinedNode, "node" | "footprint" | "refs" | "unknowns" | "isCustom"> {
  readonly rendered: { readonly sql: string } | undefined;
  readonly hooks: HookReads;
}

/** Undefined where it takes more than its query to tell what the node costs. */
function runnableOf({ node, rendered, hooks, isCustom }: Reading): Runnable | undefined {
  const hooksRead = [...hooks.before, ...hooks.after].some(({ tables }) => tables.length > 0);
  if (!rendered || hooksRead || isCustom || isPythonModel(node)) return undefined;
  return { node, sql: node.config.materialized === "view" ? undefined : rendered.sql };
}

export async function inputsOf(
  { context, versions }: SurveyScope,
  defined: Reading,
  reader: Reader,
): Promise<Pick<Surveyed, "inputs" | "readsItself">> {
  const { node, hooks } = defined;
  // What a function reads is an input of its callers. It is the same function whatever rows those hold.
  const { footprint, refs } = node.resource_type === "function" ? { footprint: undefined, refs: [] } : defined;
  const { session, drafted, staged } = reader;
  const asNode = { session, drafted, staged, self: node.unique_id, runnable: runnableOf(defined) };
  const scoped = (each: Footprint): Footprint => (hooks.changesScope ? { ...each, hasOwnScope: true } : each);
  const ofHook = (each: Footprint): Footprint => scoped(withoutTrustedReads(context, node, each, refs));
  const ofNode = [...(footprint ? [footprint] : []), ...declaredTypes(context, node)];
  const before = [...ofNode.map(scoped), ...hooks.before.map(ofHook)];
  const hasPostHooks = hooks.after.length > 0;
  // A post-hook may read the node's own new rows, so only what runs before the write counts as reading itself.
  const first = await versions.gather(asNode, before, hasPostHooks ? [] : refs);
  const all = hasPostHooks ? await versions.gather(asNode, [...before, ...hooks.after.map(ofHook)], refs) : first;
  const own: Unknown[] = first.readsSelf && !keepsHistory(node) ? [{ kind: "reads own relation" }] : [];
  return {
    inputs: { ...all, unknowns: [...defined.unknowns, ...own, ...all.unknowns] },
    readsItself: first.readsSelf,
  };
}

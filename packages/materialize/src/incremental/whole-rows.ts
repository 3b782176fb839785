// Whether a delta replaces rows whole, and whether it replaces all that the table has.
import { outcomeQuery } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { countRows, hasMoreRowsThan } from "../history/counting.ts";
import type { Delta } from "./delta.ts";

/** Whether it is a merge that may leave some of a matched row's values, or pass over a row. */
export function mergesInPart({ change: { method }, shape }: Delta): boolean {
  if (method.kind !== "merge") return false;
  const isConditional = method.predicates.length > 0 || Boolean(method.updateWhen ?? method.insertWhen);
  return isConditional || method.updates.size + method.key.parts.length < shape.after.length;
}

/** Whether the table will hold the delta's rows and no others. It reads no more of the table than the delta has rows. */
export async function replacesEveryRow(build: Build, delta: Delta): Promise<boolean> {
  const { strategy, change, shape, rows } = delta;
  if (rows === 0 || change.method.kind === "append" || strategy.macro || mergesInPart(delta)) return false;
  if (build.node.config.merge_update_set_expressions || (await hasMoreRowsThan(build, change.target, rows)))
    return false;
  return (await countRows(build, `(${outcomeQuery(build.dialect, change, shape)}) as outcome`)) === rows;
}

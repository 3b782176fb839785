// `ignore_clock`: a model's reads of the clock, in its SQL or its template, are only load stamps. It holds for an inlined ephemeral model too.
import { labelOf, type Node, type Rendered, type RenderOptions, type SqlNode, WhorlError } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import type { SurveyContext } from "./context.ts";
import { readSql } from "./reading.ts";

const DAY = 86_400_000;

function ignoresClock(node: Node | undefined): boolean {
  return node?.config.ignore_clock === true;
}

/** The reads of the clock that `ignore_clock` does not cover. One in an ephemeral parent goes by that parent's config, and names it. */
export function untrustedClocks(
  context: SurveyContext,
  node: Node,
  footprint: Footprint,
  pieces: Rendered["pieces"],
): Footprint["unknowns"] {
  const clocksOf = ({ unknowns }: Footprint): Footprint["unknowns"] => unknowns.filter(({ kind }) => kind === "clock");
  if (!pieces || clocksOf(footprint).length === 0) return ignoresClock(node) ? [] : clocksOf(footprint);
  return [...pieces].flatMap(([id, sql]) => {
    const owner = context.project.nodes.get(id) ?? node;
    const clocks = ignoresClock(owner) ? [] : clocksOf(readSql(context, sql).footprint);
    return owner === node ? clocks : clocks.map((each) => ({ ...each, text: `${each.text} in ${labelOf(owner)}` }));
  });
}

/**
 * The hash of a render, less the `run_started_at`, `invocation_id` and `datetime.now()` that `ignore_clock` covers. A template
 * that takes only the date from the clock keeps it, as `current_date` is kept.
 */
export async function unstampedHash(
  context: SurveyContext,
  node: SqlNode,
  options: RenderOptions,
  { reads, pieces }: Rendered,
): Promise<string | undefined> {
  if (!reads.volatile || reads.queried) return undefined;
  if (![node.unique_id, ...(pieces?.keys() ?? [])].some((id) => ignoresClock(context.project.nodes.get(id))))
    return undefined;
  const at = async (stampedAt: number): Promise<string> => {
    const { sql } = await context.renderer.render(node, { ...options, warehouse: undefined, silent: true, stampedAt });
    return readSql(context, sql).hash;
  };
  try {
    const midnight = Math.floor(Date.now() / DAY) * DAY;
    const today = await at(midnight);
    return today === (await at(midnight + DAY - 1)) ? today : await at(0);
  } catch (error) {
    if (error instanceof WhorlError) return undefined;
    throw error;
  }
}

// The reads without a version that the project says to trust: files that have a `data_version`, and the clock under
// `ignore_clock`, which says that SQL and template use it only for load stamps. That holds for an inlined ephemeral model too.
import { labelOf, type Node, type Rendered, type RenderOptions, type SqlNode, unlessRefused } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import type { SurveyContext } from "./context.ts";
import { readSql } from "./reading.ts";
import { declaresVersion } from "./source-versions.ts";

const DAY = 86_400_000;

/** The text alone is cut short. */
function identityOf({ text, paths }: Footprint["unknowns"][number]): string {
  return `${text} ${paths}`;
}

function ignoresClock(node: Node | undefined): boolean {
  return node?.config.ignore_clock === true;
}

/** The reads of the clock that `ignore_clock` does not cover. One in an ephemeral parent goes by that parent's config, and names it. */
function untrustedClocks(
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

export function withoutTrustedReads(
  context: SurveyContext,
  node: Node,
  footprint: Footprint,
  refs: readonly string[],
  pieces?: Rendered["pieces"],
): Footprint {
  if (footprint.unknowns.length === 0) return footprint;
  const files = refs.flatMap((id) => {
    const source = context.project.nodes.get(id);
    if (source?.resource_type !== "source" || !declaresVersion(source) || !source.whorl.location) return [];
    return readSql(context, `select * from ${source.whorl.location}`).footprint.unknowns.map(identityOf);
  });
  const isView = node.config.materialized === "view";
  // A view's readers find its inputs by their names in its SQL, and so would miss the file's version.
  const others = footprint.unknowns.filter(
    (each) => each.kind !== "clock" && (isView || !files.includes(identityOf(each))),
  );
  return { ...footprint, unknowns: [...untrustedClocks(context, node, footprint, pieces), ...others] };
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
  const midnight = Math.floor(Date.now() / DAY) * DAY;
  return unlessRefused(at(midnight).then(async (today) => (today === (await at(midnight + DAY - 1)) ? today : at(0))));
}

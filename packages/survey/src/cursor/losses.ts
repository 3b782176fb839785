// Warns of a backfill that removes rows which it will not write again.
import { type Extent, floorTo, least, positionText } from "@whorl/planner";
import type { Survey, Surveyed } from "../survey.ts";
import { type Probe, trackOf, within } from "./columns.ts";
import { countRows } from "./footing.ts";
import type { CursorPlan } from "./plan.ts";

async function lossOf(
  probe: Probe,
  { node, relation, existing, incremental }: Surveyed,
  { settings, windows: [window] }: CursorPlan,
  extents: readonly (Extent | undefined)[],
): Promise<string | undefined> {
  if (existing?.kind !== "table") return undefined;
  if (!incremental)
    return `${node.name} is replaced by the backfill's window, as this is a full refresh. The next build fills in the rest.`;
  const [first, ...others] = extents.flatMap((extent) => (extent ? [floorTo(settings.grain, extent.least)] : []));
  if (!window || first === undefined || node.config.incremental_strategy === "merge") return undefined;
  const earliest = least(first, ...others);
  if (earliest <= window.start) return undefined;
  const { from, column } = await trackOf(probe, node.name, probe.dialect.name(relation), settings.column);
  const unfed = within(probe, column, { start: window.start, end: least(earliest, window.end) });
  const rows = await countRows(probe, `${from} where ${unfed}`);
  if (rows === 0) return undefined;
  return `The backfill removes ${rows} row(s) of ${node.name} from before ${positionText(settings.type, earliest)}, where its inputs begin.`;
}

export async function warnOfLoss({ context }: Survey, ...facts: Parameters<typeof lossOf>): Promise<void> {
  const text = await lossOf(...facts);
  if (text) context.emit({ kind: "warning", name: "BackfillRemovesRows", text, place: facts[0].node.whorl });
}

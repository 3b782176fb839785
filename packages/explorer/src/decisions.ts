// A remembered result as the page tells it: its state, its causes, and what has happened since.
import {
  isPastFailure,
  type LaterEvent,
  ownTime,
  type PastResult,
  type Place,
  placeText,
  type StandingResult,
  sourceLineAt,
  UNCHANGED,
  WITHHELD,
} from "@whorl/core";
import type { SiteInput } from "./input.ts";
import type { Decision, Fault, LaterNote, NodeState } from "./site-runs.ts";

/** `positions` has each node's and macro's entry, by unique id. */
export type SiteContext = Pick<SiteInput, "project" | "mask"> & { readonly positions: ReadonlyMap<string, number> };

const STATES: Readonly<Record<PastResult["status"], NodeState>> = {
  success: "built",
  pass: "passed",
  warn: "warned",
  fail: "failed",
  error: "failed",
  skipped: "skipped",
  "no-op": "none",
};

function stateOf(result: PastResult): NodeState {
  const { status, code, waived, blockedBy, oldRowsOf, since } = result;
  if (code === WITHHELD) return "withheld";
  if (isPastFailure(result)) return "failed";
  if (waived) return "waived";
  if (blockedBy) return "blocked";
  if (status === "pass" && (oldRowsOf || since)) return "old-pass";
  return code === UNCHANGED && status === "success" ? "unchanged" : STATES[status];
}

export function positionsOf({ positions }: SiteContext, ids: readonly string[]): number[] {
  return [...new Set(ids)].flatMap((id) => positions.get(id) ?? []);
}

/** `sourceLine` is the line at the place as it was when the error came. */
export function faultOf(
  { project, positions, mask }: SiteContext,
  { place, hint, sourceLine }: { readonly place?: Place; readonly hint?: string; readonly sourceLine?: string },
): Fault {
  const now = sourceLineAt(project, place);
  return {
    place: place && placeText(place),
    entry: now && positions.get(now.owner),
    sourceLine: sourceLine && mask(sourceLine),
    isEdited: (sourceLine !== undefined && mask(sourceLine) !== (now && mask(now.text))) || undefined,
    hint: hint && mask(hint),
  };
}

/** An audit's verdict has a place too, but there is no mistake at it. */
export function hasMistake({ status, phase, audits, code }: PastResult): boolean {
  return phase !== undefined && (status === "error" || status === "skipped") && !audits && code !== WITHHELD;
}

function laterNoteOf(context: SiteContext, { kind, command, at, nodes, status, message }: LaterEvent): LaterNote {
  const state = status && STATES[status];
  return { kind, command: `whorl ${command}`, at, entries: positionsOf(context, nodes), state, message };
}

function messageOf({ result: { status, code, message }, run }: StandingResult): string | undefined {
  if (status === "skipped" && !message && run.wasInterrupted) return "The run was interrupted.";
  return code === UNCHANGED ? undefined : message;
}

export function decisionOf(context: SiteContext, standing: StandingResult): Decision {
  const { result, run } = standing;
  const { finishedAt, reasons = [], query, kept, difference, hint, since } = result;
  const entries = (ids: readonly string[] | undefined): number[] | undefined => ids && positionsOf(context, ids);
  return {
    state: stateOf(result),
    command: run.command,
    at: finishedAt,
    duration: ownTime(result),
    reasons,
    message: messageOf(standing),
    fault: hasMistake(result) ? faultOf(context, result) : hint === undefined ? undefined : faultOf(context, { hint }),
    // The query of an audit that withheld rows reads their staging table, which the node's next build drops.
    query: result.withholds?.length === 0 ? undefined : query,
    kept,
    difference,
    causes: entries(result.audits ?? result.blockedBy ?? result.stoppedBy),
    withholds: entries(result.withholds),
    oldRowsOf: entries(result.oldRowsOf),
    since: since?.map((event) => laterNoteOf(context, event)),
  };
}

// Where the columns of a build's numbered lines start. Lines are printed as nodes finish, so this is settled beforehand.
import { isCheck, labelOf, type Node } from "@whorl/core";
import type { Paint, Style } from "../output/printer.ts";
import { checkName, widestKind } from "./node-names.ts";

export interface Columns {
  readonly paint: Paint;
  /** Where the kind, the name and the status start in a node's line, from 0. */
  readonly kind: number;
  readonly name: number;
  readonly status: number;
}

/** How much further in a check stands than its node. */
export const CHECK_INDENT = 2;
const USUAL = { kind: 9, status: 73 };
/** A narrower terminal gets no left margin. */
const ROOMY = 100;
/** What a terminal keeps for the status and what follows it: if it can, enough for a reason; at least, for a time and a count. */
const ROOM = { wanted: 58, least: 23 };
const STRATEGY_WIDTH = "  (replace_window)".length;
/** The share of the names that must fit, so that a few long ones do not take the room of every line. */
const FITTING = 0.9;

/** A check stands beneath its node, under a shorter name, unless nothing is built for it: as under `test`, or for a source. */
function nameWidth(node: Node, command: string): number {
  const subject = (node.resource_type === "test" && node.whorl.subject) || "";
  const isBeneath = isCheck(node) && command !== "test" && !subject.startsWith("source.");
  if (isBeneath) return CHECK_INDENT + checkName(node, subject).length;
  return labelOf(node).length + (node.config.materialized === "incremental" ? STRATEGY_WIDTH : 0);
}

/** `nodes` are those that may get a line, and `total` is the number of the last line. */
export function columnsFor(nodes: readonly Node[], command: string, total: number, { paint, width }: Style): Columns {
  const kind = Math.max(`${total}/${total}  `.length, width < ROOMY ? 0 : USUAL.kind);
  const name = kind + widestKind(nodes) + 1;
  if (width - ROOM.wanted >= USUAL.status) return { paint, kind, name, status: USUAL.status };
  const widths = nodes.map((node) => nameWidth(node, command)).sort((a, b) => a - b);
  const afterNames = name + (widths[Math.floor(widths.length * FITTING)] ?? 0) + 2;
  const status = Math.max(width - ROOM.wanted, Math.min(afterNames, width - ROOM.least, USUAL.status));
  return { paint, kind, name, status };
}

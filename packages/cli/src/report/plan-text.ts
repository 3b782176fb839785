// A plan, for people.
import {
  type Action,
  actionWord,
  cureText,
  effectText,
  isCheck,
  labelOf,
  nodesIn,
  type Project,
  partsOfId,
  placeText,
  reasonText,
} from "@whorl/core";
import type { Plan, PlannedNode } from "@whorl/workspace";
import { structuredPatch } from "diff";
import type { Colour, Paint } from "../output/printer.ts";
import { counted } from "./lines.ts";
import { kindOf, widestKind } from "./node-names.ts";

const COLOURS: Readonly<Record<Action["kind"], Colour>> = { build: "green", wait: "yellow", skip: "dim" };
/** A longer name pushes only its own reason to the right. */
const WIDEST_NAME = 40;
const NAMED = 5;
const MARGIN = " ".repeat(9);

function nameOf({ node, note }: PlannedNode, kindWidth: number): string {
  return `${isCheck(node) ? "  " : ""}${kindOf(node).padEnd(kindWidth)} ${labelOf(node)}${note ? `  (${note})` : ""}`;
}

/** `name` has the node's kind before it, and is padded. */
function mainLine({ node, action, failure }: PlannedNode, name: string, paint: Paint): string {
  const verb = action.kind === "build" && isCheck(node) ? "run" : actionWord(action);
  const word = failure ? paint("red", "error") : paint(COLOURS[action.kind], verb.padEnd(5));
  const why = failure
    ? `${failure.place ? `${placeText(failure.place)}: ` : ""}${failure.message}`
    : action.reasons.map(reasonText).join("; ");
  return `  ${word}  ${name}  ${why}`;
}

function sqlDifference({ node, sql, previousSql, previousTemplate }: PlannedNode, paint: Paint): string[] {
  const [before, after] =
    previousTemplate !== undefined && "raw_code" in node ? [previousTemplate, node.raw_code] : [previousSql, sql];
  if (before === undefined || after === undefined) return [];
  const options = { context: 2, stripTrailingCr: true };
  const { hunks } = structuredPatch("", "", `${before.trim()}\n`, `${after.trim()}\n`, "", "", options);
  const painted = (line: string): string =>
    line.startsWith(" ") ? line : paint(line.startsWith("+") ? "green" : "red", line);
  return hunks.flatMap(({ newStart, lines }) => [paint("dim", `@@ line ${newStart}`), ...lines.map(painted)]);
}

function detailLines(planned: PlannedNode, verbose: boolean, paint: Paint): string[] {
  const { sql, failure, caveats = [], effects = [], action } = planned;
  const cautions = [...effects.map(effectText), ...caveats];
  const lines = [...(failure?.hint ? [failure.hint] : []), ...cautions.map((text) => paint("yellow", text))];
  if (verbose && action.kind !== "skip") {
    const difference = sqlDifference(planned, paint);
    const statements = planned.statements ?? (sql === undefined ? [] : [sql.trim()]);
    if (difference.length > 0) lines.push(paint("bold", "SQL difference:"), ...difference);
    if (statements.length > 0)
      lines.push(paint("bold", "Would run:"), ...statements.flatMap((text) => `${text};`.split(/\r?\n/)));
  }
  return lines.map((line) => MARGIN + line);
}

function orphanLines({ orphans }: Plan, kindWidth: number, paint: Paint): string[] {
  return orphans.flatMap(({ nodeId, effect }) => {
    const { type, name } = partsOfId(nodeId);
    return [
      `  ${paint("dim", "left ")}  ${type.padEnd(kindWidth)} ${name}`,
      MARGIN + paint("yellow", effectText(effect)),
    ];
  });
}

/** So that no effect is lost among many nodes. */
function effectTally({ nodes, orphans }: Plan): string[] {
  const kinds = [...nodes.flatMap(({ effects = [] }) => effects), ...orphans.map(({ effect }) => effect)].map(
    ({ kind }) => kind,
  );
  const counts = [...new Set(kinds)].map((kind) => `${kinds.filter((each) => each === kind).length} ${kind}`);
  return counts.length > 0 ? [`Effects on existing rows: ${counts.join(", ")}.`] : [];
}

function tally(nodes: readonly PlannedNode[], verb: string): string {
  const count = (kind: Action["kind"]): number => nodes.filter(({ action }) => action.kind === kind).length;
  return `${count("build")} to ${verb}, ${count("wait")} if an input changes, ${count("skip")} to skip`;
}

function unknownLines({ unknowns }: Plan, { nodes }: Project): string[] {
  const lines = unknowns.flatMap(({ unknown, nodes: ids, downstream }) => {
    const cure = cureText(unknown);
    const names = nodesIn({ nodes }, ids.slice(0, NAMED)).map(labelOf);
    const more = ids.length > NAMED ? `, and ${ids.length - NAMED} more` : "";
    const below = downstream.length > 0 ? `, ${downstream.length} downstream` : "";
    return [
      `  ${counted(ids.length, "node")}${below}: ${reasonText(unknown)} (${names.join(", ")}${more})`,
      ...(cure ? [`    ${cure}`] : []),
    ];
  });
  return lines.length > 0 ? ["", "Unknown to whorl, so built every time:", ...lines] : [];
}

/** A check is listed where its node's own line does not imply what it will do. */
export function planLines(plan: Plan, project: Project, verbose: boolean, paint: Paint): string[] {
  const actions = new Map(plan.nodes.map(({ node, action }) => [node.unique_id, action.kind]));
  const isImplied = ({ action, under, failure }: PlannedNode): boolean =>
    !failure && (action.kind === "skip" || (under !== undefined && actions.get(under) === action.kind));
  const shown = plan.nodes.filter((planned) => verbose || !isCheck(planned.node) || !isImplied(planned));
  const kindWidth = widestKind(shown.map(({ node }) => node));
  const width = shown
    .map((planned) => nameOf(planned, kindWidth).length)
    .reduce((most, length) => (length <= kindWidth + WIDEST_NAME ? Math.max(most, length) : most), 0);
  const lineOf = (planned: PlannedNode): string => mainLine(planned, nameOf(planned, kindWidth).padEnd(width), paint);
  const others = plan.nodes.filter(({ node }) => !isCheck(node));
  const checks = plan.nodes.filter(({ node }) => isCheck(node));
  return [
    `Plan for the target '${project.target.name}':`,
    "",
    ...shown.flatMap((planned) => [lineOf(planned), ...detailLines(planned, verbose, paint)]),
    ...orphanLines(plan, kindWidth, paint),
    "",
    `Nodes: ${tally(others, "build")}.`,
    ...(checks.length > 0 ? [`Checks: ${tally(checks, "run")}.`] : []),
    ...effectTally(plan),
    ...unknownLines(plan, project),
  ];
}

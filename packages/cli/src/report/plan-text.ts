// A plan, for people.
import { isCheck, labelOf, type Project, placeText, type Verdict } from "@whorl/core";
import type { Plan, PlannedNode } from "@whorl/workspace";
import type { Colour } from "../output/printer.ts";
import { counted, kindOf, type Paint } from "./lines.ts";
import { differenceLines } from "./sql-difference.ts";

const COLOURS: Readonly<Record<Verdict["action"], Colour>> = { build: "green", maybe: "yellow", skip: "dim" };
const NAME_WIDTH = 44;
const NAMED = 5;
const MARGIN = " ".repeat(9);

function mainLine(planned: PlannedNode, paint: Paint): string {
  const { node, verdict, note, failure } = planned;
  const action = verdict.action === "build" && isCheck(node) ? "run" : verdict.action;
  const word = failure ? paint("red", "error") : paint(COLOURS[verdict.action], action.padEnd(5));
  const name = `${isCheck(node) ? "  " : ""}${kindOf(node).padEnd(9)} ${labelOf(node)}${note ? `  (${note})` : ""}`;
  const why = failure
    ? `${failure.place ? `${placeText(failure.place)}: ` : ""}${failure.message}`
    : verdict.reasons.join("; ");
  return `  ${word}  ${name.padEnd(NAME_WIDTH)}  ${why}`;
}

function sqlDifference({ node, sql, previousSql, previousTemplate }: PlannedNode, paint: Paint): string[] {
  const [before, after] =
    previousTemplate !== undefined && "raw_code" in node ? [previousTemplate, node.raw_code] : [previousSql, sql];
  return before !== undefined && after !== undefined ? differenceLines(before, after, paint) : [];
}

function detailLines(planned: PlannedNode, verbose: boolean, paint: Paint): string[] {
  const { sql, failure, caveats = [], verdict } = planned;
  const lines = [...(failure?.hint ? [failure.hint] : []), ...caveats.map((text) => paint("yellow", text))];
  if (verbose && verdict.action !== "skip") {
    const difference = sqlDifference(planned, paint);
    const statements = planned.statements ?? (sql === undefined ? [] : [sql.trim()]);
    if (difference.length > 0) lines.push(paint("bold", "SQL difference:"), ...difference);
    if (statements.length > 0)
      lines.push(paint("bold", "Would run:"), ...statements.flatMap((text) => `${text};`.split(/\r?\n/)));
  }
  return lines.map((line) => MARGIN + line);
}

function tally(nodes: readonly PlannedNode[], verb: string): string {
  const count = (action: Verdict["action"]): number => nodes.filter(({ verdict }) => verdict.action === action).length;
  return `${count("build")} to ${verb}, ${count("maybe")} if an input changes, ${count("skip")} to skip`;
}

function unknownLines({ unknowns }: Plan, { nodes }: Project): string[] {
  const lines = unknowns.flatMap(({ cause, cure, nodes: ids, downstream }) => {
    const names = ids
      .slice(0, NAMED)
      .flatMap((id) => nodes.get(id) ?? [])
      .map(labelOf);
    const more = ids.length > NAMED ? `, and ${ids.length - NAMED} more` : "";
    const below = downstream.length > 0 ? `, ${downstream.length} downstream` : "";
    return [
      `  ${counted(ids.length, "node")}${below}: ${cause} (${names.join(", ")}${more})`,
      ...(cure ? [`    ${cure}`] : []),
    ];
  });
  return lines.length > 0 ? ["", "Unknown to whorl, so built every time:", ...lines] : [];
}

/** A check is listed where its node's own line does not imply what it will do. */
export function planLines(plan: Plan, project: Project, verbose: boolean, paint: Paint): string[] {
  const actions = new Map(plan.nodes.map(({ node, verdict }) => [node.unique_id, verdict.action]));
  const isImplied = ({ verdict, under, failure }: PlannedNode): boolean =>
    !failure && (verdict.action === "skip" || (under !== undefined && actions.get(under) === verdict.action));
  const shown = plan.nodes.filter((planned) => verbose || !isCheck(planned.node) || !isImplied(planned));
  const checks = plan.nodes.filter(({ node }) => isCheck(node));
  return [
    `Plan for the target '${project.target.name}':`,
    "",
    ...shown.flatMap((planned) => [mainLine(planned, paint), ...detailLines(planned, verbose, paint)]),
    "",
    `Nodes: ${tally(
      plan.nodes.filter(({ node }) => !isCheck(node)),
      "build",
    )}.`,
    ...(checks.length > 0 ? [`Checks: ${tally(checks, "run")}.`] : []),
    ...unknownLines(plan, project),
  ];
}

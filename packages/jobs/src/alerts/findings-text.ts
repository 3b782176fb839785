// A run's findings in words, as the terminal and the alerts give them. Long lists are cut, since chat services limit a message's size.

import { counted } from "@whorl/core";
import type { RecordedStep } from "../store/runs.ts";
import type { CheckFinding, ExposureFinding, Findings, NodeFinding } from "./findings.ts";

const MOST_NAMES = 10;
const NODE_HEADINGS: Readonly<Record<NodeFinding["status"], string>> = {
  error: "Failed",
  withheld: "Withheld",
  blocked: "Not built",
};
const CHECK_HEADINGS: readonly (readonly [CheckFinding["kind"], CheckFinding["status"], string])[] = [
  ["audit", "fail", "Failed audits"],
  ["unit test", "fail", "Failed unit tests"],
  ["audit", "error", "Audits that could not run"],
  ["unit test", "error", "Unit tests that could not run"],
  ["freshness", "fail", "Sources past error_after"],
  ["freshness", "warn", "Sources past warn_after"],
  ["freshness", "error", "Sources that could not be checked"],
  ["audit", "warn", "Audits that warned"],
  ["audit", "waived", "Waived audits"],
];

function ageText(seconds: number): string {
  const hours = Math.floor(seconds / 3600);
  // A source without rows was last loaded in the year 1.
  if (hours > 24 * 365 * 1000) return "no rows";
  const [count, unit] = hours >= 48 ? [hours / 24, "day"] : hours >= 2 ? [hours, "hour"] : [seconds / 60, "minute"];
  return `${counted(Math.floor(count), unit)} old`;
}

function checkText({ name, failures, ageSeconds }: CheckFinding): string {
  if (ageSeconds !== undefined) return `${name} (${ageText(ageSeconds)})`;
  return failures === undefined ? name : `${name} (${counted(failures, "bad row")})`;
}

function exposureText({ name, owner }: ExposureFinding): string {
  return owner ? `${name} (owner: ${owner})` : name;
}

function listLine(heading: string, texts: readonly string[]): string[] {
  const more = texts.length > MOST_NAMES ? ` and ${texts.length - MOST_NAMES} more` : "";
  return texts.length > 0 ? [`${heading}: ${texts.slice(0, MOST_NAMES).join(", ")}${more}`] : [];
}

export function findingLines({ nodes, checks, exposures }: Findings): string[] {
  const nodeLine = (status: NodeFinding["status"]): string[] =>
    listLine(
      NODE_HEADINGS[status],
      nodes.filter((node) => node.status === status).map(({ name }) => name),
    );
  return [
    ...nodeLine("error"),
    ...nodeLine("withheld"),
    ...CHECK_HEADINGS.flatMap(([kind, status, heading]) =>
      listLine(heading, checks.filter((check) => check.kind === kind && check.status === status).map(checkText)),
    ),
    ...nodeLine("blocked"),
    ...listLine("Blocked exposures", exposures.filter(({ blocked }) => blocked).map(exposureText)),
    ...listLine("Affected exposures", exposures.filter(({ blocked }) => !blocked).map(exposureText)),
  ];
}

/** The message of a run that succeeded, or null if nothing in it needs a look. Whoever waived an audit has looked. */
export function warningsOf({ checks }: Findings, steps: readonly RecordedStep[]): string | null {
  const stale = checks.filter(({ ageSeconds }) => ageSeconds !== undefined).length;
  const warned = checks.filter(({ kind, status }) => kind === "audit" && status === "warn").length;
  const hasVerdict = ({ title }: RecordedStep): boolean => stale > 0 && title.startsWith("source freshness");
  const failed = steps.filter((step) => step.status === "error" && !hasVerdict(step));
  const sentences = [
    ...(stale > 0 ? [`${counted(stale, "source")} ${stale === 1 ? "is" : "are"} stale.`] : []),
    ...(warned > 0 ? [`${counted(warned, "audit")} warned.`] : []),
    ...failed.map(({ position, title }) => `Step ${position} failed: ${title}.`),
  ];
  return sentences.join(" ") || null;
}

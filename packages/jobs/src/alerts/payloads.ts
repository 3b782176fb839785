// An alert as each service's webhooks take it. Names from the project stay text: none can become a mention, a link or markup.

import { shellWord } from "@whorl/core";
import type { AlertFormat, Ending } from "../config/notifications.ts";
import { type RecordedRun, type RecordedStep, statusName } from "../store/runs.ts";
import type { Findings } from "./findings.ts";
import { findingLines } from "./findings-text.ts";
import type { Advice } from "./recovery.ts";

/** With lines of this many bytes, the longest alert stays under the 28 KB of Teams and the 32 KB of Google Chat. */
const LONGEST_LINE = 1200;

export interface Alert {
  readonly run: RecordedRun;
  /** The entry of the webhook's `on` that the run matched. */
  readonly ending: Ending;
  readonly steps: readonly RecordedStep[];
  readonly findings: Findings;
  readonly recovery: readonly Advice[];
  /** WHORL_HOME, if it was set. Without it, the commands would not find the run. */
  readonly home?: string;
}

/** A Slack workflow's address takes variables, and no message. */
export function formatFor({ hostname, pathname }: URL): AlertFormat {
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname) && pathname.startsWith("/services/")) return "slack";
  if (hostname === "chat.googleapis.com") return "google-chat";
  return /\.(webhook\.office|logic\.azure|api\.powerplatform)\.com$/.test(hostname) ? "teams" : "json";
}

function shortened(line: string): string {
  const bytes = Buffer.from(line);
  return bytes.length > LONGEST_LINE ? `${bytes.subarray(0, LONGEST_LINE).toString()}…` : line;
}

function linesOf({ run, findings, recovery, home }: Alert): [string, ...string[]] {
  const headline = `Job ${run.name}, run ${run.id}: ${statusName(run)}.${run.message ? ` ${run.message}` : ""}`;
  const details = findingLines(findings).map(shortened);
  const commands = [...recovery, { to: "read the log", command: `whorl runs show ${run.id}` }];
  const place = `In ${run.scope}${home ? `, with WHORL_HOME=${shellWord(home)}` : ""}:`;
  const advice = [place, ...commands.map(({ to, command }) => `To ${to}: ${command}`)];
  return [shortened(headline), ...details, ...(run.message ? advice : [])];
}

function generic(alert: Alert): object {
  const { run, ending, steps, findings, recovery } = alert;
  return {
    text: linesOf(alert).join("\n"),
    version: 1,
    job: run.name,
    run_id: run.id,
    status: ending,
    message: run.message,
    started_at: new Date(run.startedAt),
    finished_at: new Date(run.finishedAt ?? run.startedAt),
    steps: steps.map(({ title, status }) => ({ title, status })),
    nodes: findings.nodes.map(({ id, name, status }) => ({ unique_id: id, name, status })),
    checks: findings.checks.map(({ id, ageSeconds, ...check }) => ({
      unique_id: id,
      ...check,
      age_seconds: ageSeconds,
    })),
    exposures: findings.exposures,
    recovery,
  };
}

function slack(alert: Alert): object {
  const text = linesOf(alert).join("\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return { text, mrkdwn: false };
}

/** Chat refuses a key that it does not know. It has no escapes, so a zero-width space breaks up what it would read as markup. */
function googleChat(alert: Alert): object {
  const [headline, ...rest] = linesOf(alert).map((line) => line.replace(/[<`]/g, "$&\u200b"));
  return { text: [headline, ...(rest.length > 0 ? ["```", ...rest, "```"] : [])].join("\n") };
}

/** An Adaptive Card, which both workflows and the older connectors take. Unlike a TextBlock, a TextRun reads no Markdown. */
function teams(alert: Alert): object {
  const body = linesOf(alert).map((text, at) => ({
    type: "RichTextBlock",
    inlines: [{ type: "TextRun", text, weight: at === 0 ? "Bolder" : "Default" }],
  }));
  const content = {
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.2",
    body,
  };
  return {
    type: "message",
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content }],
  };
}

export const PAYLOADS: Readonly<Record<AlertFormat, (alert: Alert) => object>> = {
  json: generic,
  slack,
  "google-chat": googleChat,
  teams,
};

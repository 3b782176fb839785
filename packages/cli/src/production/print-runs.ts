// How runs and their steps are shown, while they go and afterwards.
import type { JsonObject } from "@whorl/core";
import {
  type Deployment,
  type EndedRun,
  findingLines,
  hasWarnings,
  type RecordedRun,
  type RecordedStep,
  type RunEvent,
  type RunReport,
  statusName,
} from "@whorl/jobs";
import type { Context } from "../command.ts";
import type { Colour, Printer } from "../output/printer.ts";
import { padded } from "../report/table.ts";

const SHOWN_FILES = 20;
const COLOURS: Readonly<Record<RecordedStep["status"], Colour>> = {
  success: "green",
  error: "red",
  cancelled: "yellow",
  running: "bold",
  pending: "dim",
  skipped: "dim",
};

export function timeText(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, "");
}

function durationText({ startedAt, finishedAt }: Pick<RecordedStep, "startedAt" | "finishedAt">): string {
  if (startedAt === null) return "";
  const seconds = ((finishedAt ?? Date.now()) - startedAt) / 1000;
  return seconds < 60 ? `${seconds.toFixed(1)}s` : `${Math.floor(seconds / 60)}m ${Math.floor(seconds % 60)}s`;
}

/** Rows as lines, with their cells in columns. */
export function aligned(rows: readonly (readonly string[])[]): string {
  const lines = padded(rows).map((row) => row.join("  ").trimEnd());
  return lines.join("\n");
}

export function printRunEvent(event: RunEvent, { command, args, host, printer }: Context): void {
  // A server's runs overlap, so it prints only their starts and ends; `runs show` has the rest.
  const serving = command === "job serve";
  const heading = (run: RecordedRun): string =>
    `${serving ? `${timeText(Date.now())} ` : ""}Run ${run.id} of ${run.name}`;
  if (event.type === "warning") printer.warn(event.message);
  else if (event.type === "notice") printer.info(event.message);
  else if (event.type === "run-started") printer.info(`${heading(event.run)} started`);
  else if (event.type === "run-ended") printEnding(heading(event.run), event, args.projectDir, printer);
  else if (serving) return;
  else if (event.type === "output") host[event.stream].write(`${event.line}\n`);
  else if (event.type === "step-ended")
    printer.info(`Step ${event.step.position}: ${outcomeText(event.step, printer)}`);
  else printer.info(printer.paint("bold", `\nStep ${event.step.position}: ${event.step.title}`));
}

function outcomeText(what: RecordedRun | RecordedStep, printer: Printer): string {
  return `${printer.paint(hasWarnings(what) ? "yellow" : COLOURS[what.status], statusName(what))} in ${durationText(what)}`;
}

function fileText({ path, note }: RunReport["files"][number]): string {
  return note ? `${path} (${note})` : path;
}

/** `projectDir` is as it was typed. */
function printEnding(heading: string, ended: EndedRun, projectDir: string | undefined, printer: Printer): void {
  const { run, files, findings, recovery } = ended;
  const plain = files.filter(({ note }) => !note);
  for (const { path } of plain.slice(0, SHOWN_FILES)) printer.info(`Kept ${path}`);
  const more = plain.length - SHOWN_FILES;
  if (more > 0) printer.info(`Kept ${more} more; \`whorl runs show ${run.id}\` lists them.`);
  for (const file of files.filter(({ note }) => note)) printer.warn(`Kept ${fileText(file)}`);
  const place = projectDir === undefined || recovery.length === 0 ? [] : [`In ${projectDir}:`];
  const details = [...findingLines(findings), ...place, ...recovery.map(({ to, command }) => `To ${to}: ${command}`)];
  const text = [`${heading}: ${outcomeText(run, printer)}.${run.message ? ` ${run.message}` : ""}`, ...details].join(
    "\n  ",
  );
  printer.line({ level: hasWarnings(run) ? "warn" : run.status === "success" ? "info" : "error", text });
}

export function versionCells({ number, createdAt, sourceDir }: Deployment["live"]): string[] {
  return [String(number), timeText(createdAt), sourceDir];
}

export function runsText(runs: readonly RecordedRun[]): string {
  return aligned([
    ["ID", "NAME", "KIND", "STATUS", "TRIGGER", "STARTED", "TOOK"],
    ...runs.map((run) => [
      String(run.id),
      run.name,
      run.kind,
      statusName(run),
      run.trigger,
      timeText(run.startedAt),
      durationText(run),
    ]),
  ]);
}

export function reportText({ run, steps, findings, artifacts, files: written }: RunReport): string {
  const facts = [
    ["Run", `${run.id} of ${run.kind} ${run.name}`],
    ["Status", statusName(run)],
    [hasWarnings(run) ? "Warnings" : "Cause", run.message ?? ""],
    ["Folder", run.scope],
    ["Revision", run.revision ?? ""],
    ["Environment", run.environment ?? ""],
    ["Trigger", run.trigger],
    ["Started", timeText(run.startedAt)],
    ["Took", durationText(run)],
  ];
  const files = [...artifacts, ...steps.flatMap(({ runResults }) => runResults ?? [])];
  return [
    [aligned(facts.filter(([, value]) => value)), ...findingLines(findings)].join("\n"),
    aligned([
      ["STEP", "STATUS", "TOOK", "COMMAND"],
      ...steps.map((step) => [String(step.position), statusName(step), durationText(step), step.title]),
    ]),
    ...steps.filter(({ log }) => log).map((step) => `Step ${step.position}: ${step.title}\n${step.log.trimEnd()}`),
    files.length > 0 ? `Artifacts:\n${files.join("\n")}` : "The run left no artifacts.",
    ...(written.length > 0 ? [`Files that it wrote:\n${written.map(fileText).join("\n")}`] : []),
  ].join("\n\n");
}

function timesJson({ startedAt, finishedAt }: Pick<RecordedStep, "startedAt" | "finishedAt">): JsonObject {
  const iso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());
  return { started_at: iso(startedAt), finished_at: iso(finishedAt) };
}

export function runJson(run: RecordedRun): JsonObject {
  const { id, name, kind, scope, status, message, trigger, revision, environment } = run;
  return { id, name, kind, folder: scope || null, status, message, trigger, revision, environment, ...timesJson(run) };
}

export function reportJson({ run, steps, artifacts, files }: RunReport): JsonObject {
  const stepJson = (step: RunReport["steps"][number]): JsonObject => ({
    title: step.title,
    status: step.status,
    exit_code: step.exitCode,
    ...timesJson(step),
    log: step.log,
    run_results: step.runResults ?? null,
  });
  return {
    ...runJson(run),
    steps: steps.map(stepJson),
    artifacts,
    files: files.map(({ path, note }) => ({ path, note: note ?? null })),
  };
}

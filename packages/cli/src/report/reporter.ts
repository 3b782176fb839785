// Prints a build as it goes: a numbered line for each node that had work to do, then the failures and the tally.
import { type BadRows, hasFailed, labelOf, type Node, type NodeResult, type Project } from "@whorl/core";
import type { Printer } from "../output/printer.ts";
import { previewLines } from "./bad-rows.ts";
import { type Columns, columnsFor } from "./columns.ts";
import { failureLines, TEXT_COLUMN } from "./failures.ts";
import { type EndedRun, printEnding, printHeading, printUnchanged, someOf } from "./frame.ts";
import { logFault, logResult, nodeInfo } from "./json-events.ts";
import { beneath, checkLines, effectLines, isBystander, isUnchanged, nodeLine } from "./lines.ts";
import type { NextCommands } from "./next-commands.ts";

export interface ReportOptions {
  readonly command: string;
  readonly project: Project;
  /** Prints unchanged and blocked nodes too, and each node's SQL. */
  readonly verbose?: boolean;
  readonly commands: NextCommands | undefined;
}

const MOST_BLOCKED_LINES = 20;

export class Reporter {
  readonly #running = new Map<string, string>();
  readonly #unchanged: string[] = [];
  readonly #blocked: string[] = [];
  /** For each node that failed or was blocked, the name of the failure behind it. */
  readonly #culprits = new Map<string, string>();
  /** By the audit's unique id. */
  readonly #badRows = new Map<string, BadRows>();
  #run: EndedRun | undefined;
  #laidOut: Columns | undefined;
  #total = 0;
  #done = 0;
  #printed = false;

  constructor(
    private readonly printer: Printer,
    private readonly options: ReportOptions,
  ) {}

  /** Worked out for the first line, so never in a build that has none. */
  get #columns(): Columns {
    const { project, command } = this.options;
    this.#laidOut ??= columnsFor([...project.nodes.values()], command, this.#total, this.printer);
    return this.#laidOut;
  }

  began(total: number, concurrency: number): void {
    this.#total = total;
    this.#laidOut = undefined;
    printHeading(this.printer, this.options.command, concurrency);
  }

  progress(node: Node, progress: string): void {
    const text = `${labelOf(node)}: ${progress}`;
    this.#running.set(node.unique_id, text);
    if (!this.#spin()) this.printer.info(this.printer.paint("dim", beneath(text, this.#columns)));
  }

  keepBadRows(found: BadRows): void {
    this.#badRows.set(found.audit.unique_id, found);
  }

  #account(result: NodeResult): void {
    const { printer, options } = this;
    const { node, failure } = result;
    const context = { ...options, paint: printer.paint };
    const text = failureLines(result, context).join("\n");
    const found = this.#badRows.get(node.unique_id);
    const rows = found && previewLines(found, printer.secrets.mask, printer.width - TEXT_COLUMN);
    const onScreen = rows && `${failureLines(result, context, rows).join("\n")}\n`;
    const isVerbatim = options.verbose && failure?.query !== undefined;
    printer.line({
      level: hasFailed(result) ? "error" : "warn",
      text: `${text}\n`,
      onScreen,
      isVerbatim,
      only: "text",
    });
    logFault(printer, result, text, options.project);
    if (failure?.query && node.resource_type === "test" && !options.verbose)
      printer.debug(`The bad rows of ${node.unique_id}: ${failure.query.trim()}`);
  }

  ended(run: EndedRun): void {
    this.#run = run;
    const { results } = run;
    const printer = this.printer;
    printer.stopSpinner();
    if (this.#printed) printer.info("");
    const unlisted = this.#blocked.slice(MOST_BLOCKED_LINES);
    if (unlisted.length > 0) printer.info(`Also skipped: ${someOf(unlisted)}.`);
    if (this.#unchanged.length > 0) printUnchanged(printer, this.#unchanged);
    if (unlisted.length + this.#unchanged.length > 0) printer.info("");
    const failed = results.filter((result) => hasFailed(result) && !isBystander(result));
    const bystanders = results.filter(isBystander);
    for (const result of [...results.filter(({ status }) => status === "warn"), ...failed]) this.#account(result);
    if (bystanders[0]) {
      const text = `${bystanders[0].message}: ${someOf(bystanders.map(({ node }) => labelOf(node)))}.\n`;
      printer.line({ level: "error", name: "RunResultError", text });
    }
  }

  /** The last lines wait for this, since a run whose files are missing is no success. */
  saved(isWhole: boolean, interrupted: boolean): void {
    const retry = isWhole && this.options.commands?.retry();
    const interruption = retry ? `Interrupted. '${retry}' goes on from here.` : "Interrupted.";
    if (this.#run)
      printEnding(this.printer, { ...this.#run, lacksArtifacts: !isWhole }, interrupted ? interruption : undefined);
  }

  #spin(): boolean {
    return this.printer.spin(() => `${this.#done}/${this.#total}  ${someOf([...this.#running.values()])}`);
  }

  started(node: Node): void {
    this.#running.set(node.unique_id, labelOf(node));
    this.#spin();
    if (!this.printer.uses("json")) return;
    const text = `Began running node ${node.unique_id}`;
    this.printer.event("debug", "NodeStart", text, { node_info: nodeInfo(node, "started") });
  }

  finished(result: NodeResult, checks: readonly NodeResult[]): void {
    this.#done++;
    this.#running.delete(result.node.unique_id);
    this.#spin();
    if (this.printer.uses("text")) this.#asText(this.#blamed(result, checks), checks);
    for (const { node, executed = [] } of [result, ...checks]) {
      for (const statement of executed) {
        if (this.options.verbose) this.#printStatement(statement);
        else this.#logStatement(node, statement);
      }
    }
    // An orchestrator waits for an event from every node, unchanged or not.
    if (this.printer.uses("json"))
      for (const each of [result, ...checks])
        logResult(this.printer, each, this.#done, this.#total, this.options.project);
  }

  #printStatement(sql: string): void {
    const text = this.printer.paint("dim", sql.trim().replace(/^/gm, " ".repeat(13)));
    this.printer.line({ level: "info", text, isVerbatim: true });
  }

  #logStatement(node: Node, sql: string): void {
    const data = this.printer.uses("json")
      ? { sql, conn_name: node.unique_id, node_info: nodeInfo(node, "executing") }
      : undefined;
    this.printer.debug(`On ${node.unique_id}: ${sql}`, { name: "SQLQuery", data });
  }

  /** Gives a skipped node the name of what blocked it. */
  #blamed(result: NodeResult, checks: readonly NodeResult[]): NodeResult {
    const { node, status } = result;
    const failed = [result, ...checks].find(hasFailed);
    const upstream = status === "skipped" ? node.depends_on.nodes.map((id) => this.#culprits.get(id)) : [];
    const culprit = failed ? labelOf(failed.node) : upstream.find(Boolean);
    if (culprit === undefined) return result;
    this.#culprits.set(node.unique_id, culprit);
    return status === "skipped" ? { message: `blocked by ${culprit}`, ...result } : result;
  }

  #asText(result: NodeResult, checks: readonly NodeResult[]): void {
    const { verbose } = this.options;
    const shown = verbose ? checks : checks.filter((check) => !isUnchanged(check) && check.status !== "skipped");
    if (!verbose && shown.length === 0) {
      if (isUnchanged(result)) this.#unchanged.push(labelOf(result.node));
      if (isUnchanged(result) || result.status === "no-op") return;
      if (result.status === "skipped" && this.#blocked.push(labelOf(result.node)) > MOST_BLOCKED_LINES) return;
    }
    this.#printed = true;
    const lines = [
      nodeLine(result, this.#done, this.#total, this.#columns),
      ...effectLines(result, this.#columns),
      ...checkLines(shown, result.node, this.#columns),
    ];
    this.printer.line({ level: "info", text: lines.join("\n"), only: "text" });
  }
}

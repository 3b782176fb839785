// Prints the events of a command.
import { describedEffect, labelOf, type Node, noticeText, type Project, placeText } from "@whorl/core";
import type { CommandEvent } from "@whorl/workspace";
import type { Context } from "../command.ts";
import { printBadRows } from "../report/bad-rows.ts";
import { type Columns, columnsFor } from "../report/columns.ts";
import { freshnessLine } from "../report/dbt-lines.ts";
import { logAdapter, nodeInfo } from "../report/json-events.ts";
import { numberedLine } from "../report/lines.ts";
import { nextCommands } from "../report/next-commands.ts";
import { KIND_WIDTH, kindWord } from "../report/node-names.ts";
import { printPreview } from "../report/preview.ts";
import { Reporter } from "../report/reporter.ts";
import { plainText } from "../report/table.ts";

/** A staging table's name fits. A narrow terminal gives it less, to keep room for the other columns. */
const NAME_WIDTH = 44;
const OTHER_COLUMNS = 48;
const FRESHNESS = {
  pass: { word: "PASS", colour: "green", level: "info" },
  warn: { word: "WARN", colour: "yellow", level: "warn" },
  error: { word: "STALE", colour: "red", level: "error" },
  "runtime error": { word: "ERROR", colour: "red", level: "error" },
} as const;

function sourcesOf(project: Project | undefined): Node[] {
  return [...(project?.nodes.values() ?? [])].filter((node) => node.resource_type === "source");
}

export function eventPrinter(context: Omit<Context, "call">): (event: CommandEvent) => void {
  const { args, host, printer } = context;
  let reporter: Reporter | undefined;
  let project: Project | undefined;
  let sourceColumns: Columns | undefined;
  return (event) => {
    switch (event.kind) {
      case "loaded":
        project = event.project;
        printer.logTo(event.logPath);
        return project && logAdapter(printer, project);
      case "selected":
        reporter = new Reporter(printer, {
          command: event.invocation.command,
          project: event.project,
          verbose: args.verbose,
          commands: nextCommands(context, event.project, event.invocation),
        });
        return printer.startSpinner();
      case "began":
        return reporter?.began(event.total, event.concurrency);
      case "started":
        return reporter?.started(event.node);
      case "finished":
        return reporter?.finished(event.result, event.checks);
      case "progress":
        if (reporter && event.node) return reporter.progress(event.node, event.text);
        return printer.spin(() => event.text) ? undefined : printer.info(printer.paint("dim", event.text));
      case "ended":
        return reporter?.ended(event);
      case "saved":
        return reporter?.saved(event.isWhole, host.signal.aborted);
      case "log": {
        const { level, text, nodeId = "" } = event;
        if (level === "print") return args.print === false ? undefined : printer.print(text);
        const node = printer.uses("json") ? project?.nodes.get(nodeId) : undefined;
        const data = { msg: text, node_info: node && nodeInfo(node, "executing") };
        if (level === "info") return printer.line({ level, text, name: "JinjaLogInfo", data });
        return printer.debug(text, nodeId ? { name: "JinjaLogDebug", data } : undefined);
      }
      case "notice": {
        const text = noticeText(event);
        const data =
          event.about === "orphan"
            ? { msg: text, unique_id: event.nodeId, effects: [describedEffect(event.effect)] }
            : undefined;
        return printer.line({ level: "info", text, name: "JinjaLogInfo", data });
      }
      case "warning":
        return printer.warn(
          event.place ? `${placeText(event.place)}: ${event.text}` : event.text,
          event.name,
          event.data,
        );
      case "preview":
        return printPreview(printer, event, args.output === "json");
      case "bad rows":
        return reporter ? reporter.keepBadRows(event) : printBadRows(printer, event, args.output === "json");
      case "freshness": {
        const { source, status, detail, index, total } = event;
        const { word, colour, level } = FRESHNESS[status];
        const line = { index, total, kind: "source", name: labelOf(source), status: [word, colour], detail } as const;
        sourceColumns ??= columnsFor(sourcesOf(project), context.command, total, printer);
        printer.line({ level, text: numberedLine(line, sourceColumns), only: "text" });
        return printer.event(level, "LogFreshnessResult", freshnessLine(event), {
          ...{ status, index, total, source_name: source.source_name, table_name: source.name },
          ...{ execution_time: event.elapsed / 1000, node_info: nodeInfo(source, status) },
        });
      }
      case "cloned": {
        const { node, status, code = "", message } = event.result;
        if (status === "error") return printer.error(`${labelOf(node)}: ${message}`);
        return printer.info(`  ${code.toLowerCase().padEnd(8)} ${labelOf(node)}${message ? `  (${message})` : ""}`);
      }
      case "pruned": {
        const { outcome, type, name, notes } = event;
        const nameWidth = Math.min(NAME_WIDTH, printer.width - OTHER_COLUMNS);
        const columns = `${outcome.padEnd(10)} ${kindWord(type).padEnd(KIND_WIDTH)} ${name.padEnd(nameWidth)}`;
        return printer.report(plainText(`  ${columns}  ${notes.filter(Boolean).join("; ")}`.trimEnd()));
      }
    }
  };
}

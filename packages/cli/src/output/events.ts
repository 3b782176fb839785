// Prints the events of a command.
import { describedEffect, labelOf, noticeText, type Project, placeText } from "@whorl/core";
import type { CommandEvent } from "@whorl/workspace";
import type { Context } from "../command.ts";
import { printBadRows } from "../report/bad-rows.ts";
import { freshnessLine } from "../report/dbt-lines.ts";
import { logAdapter, nodeInfo } from "../report/json-events.ts";
import { numberedLine } from "../report/lines.ts";
import { nextCommands } from "../report/next-commands.ts";
import { printPreview } from "../report/preview.ts";
import { Reporter } from "../report/reporter.ts";
import { plainText } from "../report/table.ts";

const NAME_WIDTH = 44;
const FRESHNESS = {
  pass: { word: "PASS", colour: "green", level: "info" },
  warn: { word: "WARN", colour: "yellow", level: "warn" },
  error: { word: "STALE", colour: "red", level: "error" },
  "runtime error": { word: "ERROR", colour: "red", level: "error" },
} as const;

export function eventPrinter(context: Omit<Context, "call">): (event: CommandEvent) => void {
  const { args, host, printer } = context;
  let reporter: Reporter | undefined;
  let project: Project | undefined;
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
        printer.line({ level, text: numberedLine(line, printer), only: "text" });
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
        const columns = `${outcome.padEnd(10)} ${type.replace("_", " ").padEnd(6)} ${name.padEnd(NAME_WIDTH)}`;
        return printer.report(plainText(`  ${columns}  ${notes.filter(Boolean).join("; ")}`.trimEnd()));
      }
    }
  };
}

// Prints the events of a command.
import { relative } from "node:path";
import { labelOf, noticeText, type Project, placeText } from "@whorl/core";
import type { CommandEvent } from "@whorl/workspace";
import type { Context } from "../command.ts";
import { shellWord } from "../report/failures.ts";
import { nodeInfo } from "../report/json-events.ts";
import { numberedLine } from "../report/lines.ts";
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

/** The flags that `retry` needs to find this run from the working folder. */
function retryFlags({ args, host }: Pick<Context, "args" | "host">, project: Project): string {
  const flag = (name: string, from: string, path: string): string =>
    ` --${name} ${shellWord(relative(from, path) || ".")}`;
  const projectDir = args.projectDir === undefined ? "" : flag("project-dir", host.cwd, project.dir);
  return projectDir + (args.targetPath === undefined ? "" : flag("target-path", project.dir, project.targetPath));
}

export function eventPrinter(context: Omit<Context, "call">): (event: CommandEvent) => void {
  const { args, host, printer } = context;
  let reporter: Reporter | undefined;
  return (event) => {
    switch (event.kind) {
      case "loaded":
        return printer.logTo(event.logPath);
      case "selected":
        reporter = new Reporter(printer, {
          ...event,
          verbose: args.verbose,
          retryFlags: retryFlags(context, event.project),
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
        return reporter?.ended(event.results, event.elapsed, host.signal.aborted);
      case "log":
        if (event.level === "debug") return printer.debug(event.text);
        if (event.level === "info") return printer.line({ level: "info", text: event.text, name: "JinjaLogInfo" });
        return args.print === false ? undefined : printer.print(event.text);
      case "notice":
        return printer.line({ level: "info", text: noticeText(event), name: "JinjaLogInfo" });
      case "warning":
        return printer.warn(
          event.place ? `${placeText(event.place)}: ${event.text}` : event.text,
          event.name,
          event.data,
        );
      case "preview":
        return printPreview(printer, event, args.output === "json");
      case "freshness": {
        const { source, status, detail, index, total } = event;
        const { word, colour, level } = FRESHNESS[status];
        const line = { index, total, kind: "source", name: labelOf(source), status: [word, colour], detail } as const;
        const data = { status, index, total, node_info: { ...nodeInfo(source), node_status: status } };
        return printer.line({ level, name: "LogFreshnessResult", text: numberedLine(line, printer.paint), data });
      }
      case "cloned": {
        const { node, status, code = "", message } = event.result;
        if (status === "error") return printer.error(`${labelOf(node)}: ${message}`);
        return printer.info(`  ${code.toLowerCase().padEnd(8)} ${labelOf(node)}${message ? `  (${message})` : ""}`);
      }
      case "pruned": {
        const { outcome, type, name, notes } = event;
        const columns = `${outcome.padEnd(10)} ${type.replace("_", " ").padEnd(6)} ${name.padEnd(NAME_WIDTH)}`;
        return printer.data(plainText(`  ${columns}  ${notes.filter(Boolean).join("; ")}`.trimEnd()));
      }
    }
  };
}

// Prints the events of a command.
import { relative } from "node:path";
import { noticeText, type Project, placeText } from "@whorl/core";
import type { CommandEvent } from "@whorl/workspace";
import type { Context } from "../command.ts";
import { printCloned, printFreshness, printPruned } from "../inspecting/print-progress.ts";
import { shellWord } from "../report/failures.ts";
import { reportIdle } from "../report/frame.ts";
import { printPreview } from "../report/preview.ts";
import { Reporter } from "../report/reporter.ts";

/** The flags that `retry` needs to find this run from the working folder. */
function retryFlags({ args, host }: Pick<Context, "args" | "host">, project: Project): string {
  const flag = (name: string, from: string, path: string): string =>
    ` --${name} ${shellWord(relative(from, path) || ".")}`;
  const projectDir = args.projectDir === undefined ? "" : flag("project-dir", host.cwd, project.dir);
  return projectDir + (args.targetPath === undefined ? "" : flag("target-path", project.dir, project.targetPath));
}

export function eventPrinter(context: Omit<Context, "call">): (event: CommandEvent) => void {
  const { command, args, host, printer } = context;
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
      case "idle":
        return reportIdle(printer, command, event.build, event.elapsed);
      case "log":
        if (event.level === "debug") return printer.debug(event.text);
        if (event.level === "info") return printer.line({ level: "info", text: event.text, name: "JinjaLogInfo" });
        return args.print === false ? undefined : printer.print(event.text);
      case "notice":
        return printer.line({ level: "info", text: noticeText(event), name: "JinjaLogInfo" });
      case "warning":
        return printer.warn(event.place ? `${placeText(event.place)}: ${event.text}` : event.text, event.name);
      case "preview":
        return printPreview(printer, event, args.output === "json");
      case "freshness":
        return printFreshness(printer, event);
      case "cloned":
        return printCloned(printer, event.result);
      case "pruned":
        return printPruned(printer, event);
    }
  };
}

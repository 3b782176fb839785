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
function retryFlags({ args, host }: Context, project: Project): string {
  const flag = (name: string, from: string, path: string): string =>
    args.text(name) === undefined ? "" : ` --${name} ${shellWord(relative(from, path) || ".")}`;
  return flag("project-dir", host.cwd, project.dir) + flag("target-path", project.dir, project.targetPath);
}

export function eventPrinter(context: Context): (event: CommandEvent) => void {
  const { command, args, host, printer } = context;
  let reporter: Reporter | undefined;
  return (event) => {
    switch (event.kind) {
      case "loaded":
        return printer.logTo(event.logPath);
      case "selected": {
        const verbose = args.boolean("verbose") ?? false;
        reporter = new Reporter(printer, { ...event, verbose, retryFlags: retryFlags(context, event.project) });
        return printer.startSpinner();
      }
      case "began":
      case "started":
      case "finished":
      case "progress":
        if (reporter?.handle(event) || event.kind !== "progress" || printer.spin(event.text)) return;
        return printer.info(printer.paint("dim", event.text));
      case "ended":
        return reporter?.finish(event.results, event.elapsed, host.signal.aborted);
      case "idle":
        return reportIdle(printer, command, event.build, event.elapsed);
      case "log":
        if (event.level === "debug") return printer.debug(event.text);
        if (event.level === "info") return printer.line({ level: "info", text: event.text, name: "JinjaLogInfo" });
        return args.boolean("print") === false ? undefined : printer.print(event.text);
      case "notice":
        return printer.line({ level: "info", text: noticeText(event), name: "JinjaLogInfo" });
      case "warning":
        return printer.warn(event.place ? `${placeText(event.place)}: ${event.text}` : event.text, event.name);
      case "preview":
        return printPreview(printer, event, args.text("output") === "json");
      case "freshness":
        return printFreshness(printer, event);
      case "cloned":
        return printCloned(printer, event.result);
      case "pruned":
        return printPruned(printer, event);
    }
  };
}

// Prints `whorl build --watch`. Each build has a printer of its own, and so its own invocation id and secrets.

import { relative } from "node:path";
import type { BuildListener, WatchEvent } from "@whorl/workspace/watch";
import type { Context } from "../command.ts";
import { withConsent } from "../output/confirm.ts";
import { printError } from "../output/errors.ts";
import { eventPrinter } from "../output/events.ts";
import { Printer } from "../output/printer.ts";
import { exitCode } from "../output/results.ts";
import { someOf } from "../report/frame.ts";

/** Gives 0 if it is stopped between builds, and else the code of an interrupted build. */
export async function watchSelection(
  context: Context<{ readonly show?: boolean; readonly yes?: boolean }>,
): Promise<number> {
  const { args, host } = context;
  const named = (paths: readonly string[]): string => someOf(paths.map((path) => relative(host.cwd, path)));
  let { printer } = context;
  let code = 0;

  function starting(saved: readonly string[]): BuildListener {
    if (saved.length > 0) {
      printer = new Printer(host);
      printer.configure(args);
      printer.info("");
      printer.line({
        level: "info",
        name: "WatchChanged",
        text: `${printer.paint("bold", "Changed")}  ${named(saved)}`,
      });
    }
    return {
      invocationId: printer.invocationId,
      secrets: printer.secrets,
      emit: eventPrinter({ ...context, printer }),
      ended(outcome) {
        printer.stopSpinner();
        if (outcome.kind === "error") printError(outcome.error, printer);
        if (outcome.kind === "outdated")
          printer.line({ level: "info", name: "WatchCancelled", text: "Cancelled, because a file was saved." });
        code = exitCode(context, false);
        printer.close();
      },
    };
  }

  function emit(event: WatchEvent): void {
    if (event.kind === "waiting") {
      const text = printer.paint("dim", "Watching for changes. Ctrl-C stops.");
      printer.line({ level: "info", name: "WatchWaiting", text });
    }
    if (event.kind === "flags spent") printer.info(`Later builds run without ${event.flags.join(" and ")}.`);
    if (event.kind === "outputs") {
      const text = `${named(event.paths)} changed during three builds in a row, and is taken for their output`;
      printer.warn(`${text}. Only a change of it between builds starts another.`, "WatchOutput");
    }
    printer.close();
  }

  const { watch } = await import("@whorl/workspace/watch");
  await watch(withConsent(context), { starting, emit }, { showSeeds: args.show });
  return code;
}

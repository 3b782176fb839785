// Prints what libraries log and warn of, and turns a warning into an error where the user asked for that.
import { type Emit, placeText, WhorlError } from "@whorl/core";
import type { Args } from "../flags/args.ts";
import { noticeText } from "../report/notices.ts";
import type { Printer } from "./printer.ts";
import type { WarningPolicy } from "./warnings.ts";

/** Events about nodes are left to the reporter. The same warning is printed once. */
export function messagePrinter(printer: Printer, args: Args, policy: WarningPolicy): Emit {
  const warned = new Set<string>();
  return (event) => {
    if (event.kind === "log") {
      if (event.level === "debug") printer.debug(event.text);
      else if (event.level === "info") printer.line({ level: "info", text: event.text, name: "JinjaLogInfo" });
      else if (args.boolean("print") !== false) printer.print(event.text);
    } else if (event.kind === "notice") {
      printer.line({ level: "info", text: noticeText(event), name: "JinjaLogInfo" });
    } else if (event.kind === "progress") {
      if (!printer.spin(event.text)) printer.line({ level: "info", text: printer.paint("dim", event.text) });
    } else if (event.kind === "warning") {
      const { name, text, place } = event;
      const treatment = policy(name);
      if (treatment === "error") {
        throw new WhorlError("WARNING", text, { place, hint: `This warning (${name}) is set to be an error.` });
      }
      const line = place ? `${placeText(place)}: ${text}` : text;
      if (treatment === "warn" && !warned.has(line)) printer.warn(line, name);
      warned.add(line);
    }
  };
}

// Prints what a command threw. A user's mistake shows no stack trace.
import { addonHint, describeError, messageOf, WhorlError } from "@whorl/core";
import type { Printer } from "./printer.ts";

export function printError(error: unknown, printer: Printer): void {
  if (error instanceof AggregateError && error.errors.length > 0) {
    for (const each of error.errors) printError(each, printer);
  } else if (error instanceof WhorlError && error.code === "BAD_SEMANTICS") {
    printer.error(describeError(error), "SemanticValidationFailure");
  } else if (error instanceof WhorlError || (error instanceof Error && "syscall" in error)) {
    printer.error(describeError(error));
  } else {
    const hint = addonHint(error) ?? "This is a fault in whorl. --debug shows where it happened.";
    printer.error(`${messageOf(error)}\n${hint}`);
    if (error instanceof Error && error.stack) printer.debug(error.stack);
  }
}

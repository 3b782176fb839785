// Makes the call that a command of the workspace takes: the flags as its options, and the printer as its listener.
import type { Call } from "@whorl/workspace";
import type { Context } from "./command.ts";
import { optionsOf } from "./flags/invocation.ts";
import { eventPrinter } from "./output/events.ts";

export function callOf(context: Context): Call {
  const { cwd, env, self, signal } = context.host;
  const { invocationId, secrets } = context.printer;
  return { options: optionsOf(context), cwd, env, self, signal, invocationId, secrets, emit: eventPrinter(context) };
}

// How a user agrees to what a protected target asks about: with `--yes`, or on a terminal.
import type { Host } from "@whorl/core";
import type { Call } from "@whorl/workspace";
import type { Flags } from "../flags/flag.ts";
import type { Printer } from "./printer.ts";

export const CONSENT_FLAGS = {
  yes: { type: "boolean", aliases: ["y"], describe: "Do not ask before rows of a protected target are replaced" },
} satisfies Flags;

/** Anything but a yes is a no, and so are Ctrl-C and the end of the input. */
async function ask(input: NodeJS.ReadableStream, { stderr, signal }: Host, question: string): Promise<boolean> {
  const { createInterface } = await import("node:readline");
  stderr.write(`${question} Go on? [y/N] `);
  const lines = createInterface({ input, terminal: false, signal });
  const answer = await new Promise<string>((resolve) => lines.once("line", resolve).once("close", () => resolve("")));
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Undefined where there is no terminal. */
export function askingOnTerminal(host: Host, printer: Printer): Call["confirm"] {
  const { terminal } = host;
  if (!terminal) return undefined;
  return (question) => {
    printer.stopSpinner();
    return ask(terminal(), host, printer.secrets.mask(question));
  };
}

/** For a command that has `CONSENT_FLAGS`. */
export function withConsent(context: {
  readonly args: { readonly yes?: boolean };
  readonly call: Call;
  readonly host: Host;
  readonly printer: Printer;
}): Call {
  const { args, call, host, printer } = context;
  return { ...call, confirm: args.yes ? async () => true : askingOnTerminal(host, printer) };
}

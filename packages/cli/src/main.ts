// Runs one command line, and turns whatever goes wrong into a message and an exit code.
import { describeError, type Environment, type Host, MASKED, messageOf, namesSecret, WhorlError } from "@whorl/core";
import { COMMANDS } from "./commands/index.ts";
import { COMPLETE, complete } from "./flags/complete.ts";
import { optionsOf } from "./flags/invocation.ts";
import { parseCommandLine } from "./flags/parse.ts";
import { eventPrinter } from "./output/events.ts";
import { Printer } from "./output/printer.ts";
import { VERSION } from "./version.ts";

const INVALID = 2;

export async function main(argv: readonly string[], host: Host): Promise<number> {
  const printer = new Printer(host);
  try {
    if (argv[0] === COMPLETE) {
      for (const word of await complete(argv.slice(1), COMMANDS, host)) printer.data(word);
      return 0;
    }
    const parsed = parseCommandLine(argv, COMMANDS, host.env);
    if (parsed.kind === "text") {
      printer.data(parsed.text);
      return 0;
    }
    const { command, args, typed } = parsed;
    printer.configure(args);
    printer.debug(`whorl ${VERSION}: ${loggedLine(argv, host.env)}`);
    const context = { command: command.name, args, typed, host, printer };
    const options = optionsOf(command.name, args, host.cwd);
    const { invocationId, secrets } = printer;
    const call = { ...host, options, invocationId, secrets, emit: eventPrinter(context) };
    return (await command.run({ ...context, call })) ?? 0;
  } catch (error) {
    printError(error, printer);
    return INVALID;
  } finally {
    printer.close();
  }
}

function printError(error: unknown, printer: Printer): void {
  if (error instanceof AggregateError && error.errors.length > 0) {
    for (const each of error.errors) printError(each, printer);
  } else if (error instanceof WhorlError || (error instanceof Error && "syscall" in error)) {
    printer.error(describeError(error));
  } else {
    printer.error(`${messageOf(error)}\nThis is a fault in whorl. --debug shows where it happened.`);
    if (error instanceof Error && error.stack) printer.debug(error.stack);
  }
}

/** It is logged before the profile is read, which may take a password from `--vars`. So their values are left out. */
function loggedLine(argv: readonly string[], env: Environment): string {
  const words = argv.flatMap((word) => /^(--vars|--args)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const isHidden = (word: string, at: number): boolean =>
    ["--vars", "--args"].includes(words[at - 1] ?? "") || namesSecret(word, env);
  return words.map((word, at) => (isHidden(word, at) ? MASKED : word)).join(" ");
}

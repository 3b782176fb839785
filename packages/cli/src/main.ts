// Runs one command line, and turns whatever goes wrong into a message and an exit code.
import { relative } from "node:path";
import { type Environment, findDotEnv, type Host, MASKED, namesSecret, withDotEnv } from "@whorl/core";
import { COMMANDS } from "./commands/index.ts";
import { COMPLETE, complete } from "./flags/complete.ts";
import { deprecatedUsage } from "./flags/deprecated.ts";
import { optionsOf } from "./flags/invocation.ts";
import { parseCommandLine } from "./flags/parse.ts";
import { printError } from "./output/errors.ts";
import { eventPrinter } from "./output/events.ts";
import { Printer } from "./output/printer.ts";
import { logCompletion, logVersion } from "./report/json-events.ts";
import { VERSION } from "./version.ts";

const INVALID = 2;
const BAD_ROWS_TO_SHOW = 5;

export async function main(argv: readonly string[], shell: Host): Promise<number> {
  let printer = new Printer(shell);
  const startedAt = Date.now();
  try {
    const { env, warnings: ofDotEnv } = withDotEnv(shell.env, findDotEnv(shell.cwd));
    const host = { ...shell, env, shellEnv: shell.env };
    if (env !== shell.env) host.exportEnv?.(env);
    printer = new Printer(host);
    if (argv[0] === COMPLETE) {
      for (const word of await complete(argv.slice(1), COMMANDS, host)) printer.data(word);
      return 0;
    }
    const parsed = parseCommandLine(argv, COMMANDS, host.env, printer.width);
    if (parsed.kind === "text") {
      printer.report(parsed.text);
      return 0;
    }
    const { command, args, typed } = parsed;
    printer.configure(args);
    logVersion(printer);
    const commandLine = loggedLine(argv, host.env);
    printer.debug(`whorl ${VERSION}: ${commandLine}`);
    const context = { command: command.name, args, typed, host, printer };
    const options = optionsOf(command.name, args, host.cwd, commandLine);
    const { invocationId, secrets } = printer;
    const warnings = [...ofDotEnv, ...deprecatedUsage(command, args, COMMANDS, host.env)];
    const call = {
      ...host,
      options,
      warnings,
      invocationId,
      secrets,
      isFollowed: printer.json,
      badRowsToShow: printer.isWatched ? BAD_ROWS_TO_SHOW : undefined,
      emit: eventPrinter(context),
    };
    let code = INVALID;
    try {
      code = (await command.run({ ...context, call })) ?? 0;
    } catch (error) {
      printError(error, printer);
    }
    const fullLog = printer.fullLog();
    if (fullLog) {
      printer.error(
        `Could not write all of ${relative(host.cwd, fullLog)}: the disk is full.\nThat stopped none of the work, which is done as reported. Free some space.`,
      );
      code = INVALID;
    }
    logCompletion(printer, command.name, code === 0, Date.now() - startedAt);
    return code;
  } catch (error) {
    printError(error, printer);
    return INVALID;
  } finally {
    printer.close();
  }
}

/** It is logged before the profile is read, which may take a password from `--vars`. So their values are left out. */
function loggedLine(argv: readonly string[], env: Environment): string {
  const words = argv.flatMap((word) => /^(--vars|--args)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const isHidden = (word: string, at: number): boolean =>
    ["--vars", "--args"].includes(words[at - 1] ?? "") || namesSecret(word, env);
  return words.map((word, at) => (isHidden(word, at) ? MASKED : word)).join(" ");
}

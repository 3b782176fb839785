// Loads the project for a command, and tidies up after it. Commands import this lazily.
import { type Emit, type Event, type Invocation, loadHash, throwAll, WhorlError } from "@whorl/core";
import { loadProject } from "@whorl/project";
import type { Context } from "../command.ts";
import { invocationOf, projectOptionsOf } from "../flags/invocation.ts";
import { messagePrinter } from "../output/events.ts";
import { warningPolicy } from "../output/warnings.ts";
import { Workspace } from "./workspace.ts";

export type { Workspace };

/** Every warning that is set to be an error is reported, not just the first. */
function replay(events: readonly Event[], emit: Emit): void {
  const errors: WhorlError[] = [];
  for (const event of events) {
    try {
      emit(event);
    } catch (error) {
      if (!(error instanceof WhorlError)) throw error;
      errors.push(error);
    }
  }
  throwAll(errors);
}

/** `stored` is an invocation to use instead of the one that the flags make. */
export async function withWorkspace<T>(
  context: Context,
  work: (ws: Workspace) => T | Promise<T>,
  stored?: Invocation,
): Promise<T> {
  const { args, host, printer } = context;
  const startedAt = Date.now();
  const hash = await loadHash();
  // What to do with a warning is partly the project's to say, so those that loading gives wait for it.
  const early: Event[] = [];
  let messages: Emit = (event) => void early.push(event);
  const loaded = loadProject(stored ?? projectOptionsOf(context), {
    env: host.env,
    hash,
    emit: (event) => messages(event),
  });
  printer.conceal(loaded.secrets);
  printer.logTo(loaded.project.logPath);
  const invocation = stored ?? invocationOf(context, loaded.project.flags);
  messages = messagePrinter(printer, args, warningPolicy(invocation.warnErrorOptions));
  const ws = new Workspace({ context, loaded, invocation, hash, startedAt, messages });
  try {
    replay(early, messages);
    await ws.open();
    return await work(ws);
  } finally {
    await ws.close();
  }
}

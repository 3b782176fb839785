// What a command has before the project's nodes are read: its settings, its flags, its messages and its warehouse.
import { setImmediate } from "node:timers/promises";
import type { ArtifactContext } from "@whorl/artifacts";
import { type Emit, type Event, type Hash, type Invocation, secretsInVars, throwAll, WhorlError } from "@whorl/core";
import { type OpenedProject, openProject } from "@whorl/project";
import type { Engine } from "@whorl/warehouse";
import type { Context } from "../command.ts";
import { invocationOf, projectOptionsOf } from "../flags/invocation.ts";
import { messagePrinter } from "../output/events.ts";
import { warningPolicy } from "../output/warnings.ts";
import { openWarehouse, type WarehouseOptions } from "./warehouse.ts";

export class Site {
  readonly context: Context;
  readonly opened: OpenedProject;
  readonly invocation: Invocation;
  readonly hash: Hash;
  /** For the artifacts that the command writes. */
  readonly origin: ArtifactContext;
  /** The logs and warnings so far, but for the engine's own. */
  readonly notices: Event[] = [];
  readonly #stop = new AbortController();
  readonly #print: Emit;
  #isHolding = true;
  /** Whether the engine was opened ahead, and nothing has asked for it since. */
  #isAhead = false;
  #engine: Promise<Engine> | undefined;
  #closing: Promise<void> | undefined;

  /** `stored` is an invocation to use instead of the one that the flags make. */
  constructor(context: Context, hash: Hash, startedAt: number, stored: Invocation | undefined) {
    const { args, host, printer } = context;
    this.context = context;
    this.hash = hash;
    this.opened = openProject(stored ?? projectOptionsOf(context), { env: host.env, hash, emit: this.emit });
    const { summary, secrets } = this.opened;
    printer.conceal([...secrets, ...secretsInVars(stored?.vars, host.env)]);
    this.invocation = stored ?? invocationOf(context, summary.flags);
    this.#print = messagePrinter(printer, args, warningPolicy(this.invocation.warnErrorOptions));
    const { invocationId, mask, dataMask } = printer;
    this.origin = { dir: summary.targetPath, invocationId, startedAt, env: host.env, mask, dataMask };
    if (host.signal.aborted) this.abort();
    host.signal.addEventListener("abort", this.abort);
  }

  readonly emit: Emit = (event) => {
    if (
      event.kind === "warning" ||
      event.kind === "notice" ||
      (event.kind === "log" && event.level !== "debug") ||
      this.#isHolding
    )
      this.notices.push(event);
    if (!this.#isHolding) this.#print(event);
  };

  readonly abort = (): void => this.#stop.abort();

  /** Prints the notices that have waited for the project to prove sound. Every warning that is set to be an error is reported. */
  announce(notices: readonly Event[] = this.notices): void {
    this.context.printer.logTo(this.opened.summary.logPath);
    this.#isHolding = false;
    const errors: WhorlError[] = [];
    for (const event of notices) {
      try {
        this.#print(event);
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  warehouseOptions(readOnly: boolean = false): WarehouseOptions {
    return {
      profile: this.opened.profile,
      projectDir: this.opened.summary.dir,
      readOnly,
      lockTimeout: this.invocation.lockTimeout,
      hash: this.hash,
      emit: this.#print,
      signal: this.#stop.signal,
    };
  }

  /** Opened by the first call, whose `readOnly` counts. */
  engine(readOnly: boolean = false): Promise<Engine> {
    const open = (): Promise<Engine> =>
      openWarehouse(this.opened.target.type, this.context.host, this.warehouseOptions(readOnly));
    this.#isAhead = false;
    this.#engine ??= this.#closing?.then(open) ?? open();
    return this.#engine;
  }

  /** Lets the engine open in its own threads while this one goes on. An error waits for the first that needs it. */
  async openAhead(): Promise<void> {
    this.engine().catch(() => {});
    this.#isAhead = true;
    await setImmediate();
  }

  /** The same for closing, which writes a database file's log into it. */
  async closeAhead(): Promise<void> {
    this.closeEngine().catch(() => {});
    await setImmediate();
  }

  async closeEngine(): Promise<void> {
    // An engine that failed to open has already thrown at its caller.
    if (this.#engine)
      this.#closing = this.#engine.then(
        (engine) => engine.close(),
        () => {},
      );
    this.#engine = undefined;
    await this.#closing;
  }

  async close(): Promise<void> {
    this.context.host.signal.removeEventListener("abort", this.abort);
    // A command that turned out to need no warehouse is not kept waiting for its lock.
    if (this.#isAhead) this.abort();
    try {
      this.opened.cache.save();
    } finally {
      await this.closeEngine();
    }
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }
}

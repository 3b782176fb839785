// What a command hands to the executor.
import type { Cache, Emit, Environment, Hash, Host, Invocation, Mask, Project, Renderer } from "@whorl/core";
import type { Engine } from "@whorl/warehouse";

export interface Request {
  readonly project: Project;
  readonly invocation: Invocation;
  readonly invocationId: string;
  /** Exactly the nodes to run. Those of a type that the command does not act on are left out by the caller. */
  readonly selected: ReadonlySet<string>;
  readonly engine: Engine;
  readonly renderer: Renderer;
  readonly cache: Cache;
  readonly hash: Hash;
  readonly emit: Emit;
  /** Applied to all that is stored in the warehouse. */
  readonly mask: Mask;
  /** For scripts. */
  readonly env: Environment;
  readonly self: Host["self"];
  /** Aborting skips every node that has not started. */
  readonly signal: AbortSignal;
  /** Aborts `signal`, and with it the engine's running statements: `--fail-fast`. */
  readonly abort: () => void;
}

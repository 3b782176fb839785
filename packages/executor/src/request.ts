// What a command hands to the executor.
import type { Reason } from "@whorl/core";
import type { BuildContext } from "@whorl/materialize";
import type { OtherTarget } from "@whorl/survey";

export interface Request extends BuildContext {
  /** Exactly the nodes to run. Those of a type that the command does not act on are left out by the caller. */
  readonly selected: ReadonlySet<string>;
  /** By id, the deferred ancestors of the selection whose copy in the other target is out of date. */
  readonly staleDeferred?: ReadonlyMap<string, Reason>;
  /** The target that refs are deferred to, if any. */
  readonly deferredTarget?: OtherTarget;
  /** How many bad rows of each failed audit to read and emit at the end of a run. None where it is absent. */
  readonly badRowsToShow?: number;
  /** Aborting skips every node that has not started. */
  readonly signal: AbortSignal;
  /** Aborts `signal`, and with it the engine's running statements: `--fail-fast`. */
  readonly abort: () => void;
}

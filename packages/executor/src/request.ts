// What a command hands to the executor.
import type { Environment, Host } from "@whorl/core";
import type { SurveyContext } from "@whorl/survey";

export interface Request extends Omit<SurveyContext, "loadVersion"> {
  readonly invocationId: string;
  /** Exactly the nodes to run. Those of a type that the command does not act on are left out by the caller. */
  readonly selected: ReadonlySet<string>;
  /** For scripts. */
  readonly env: Environment;
  readonly self: Host["self"];
  /** Aborting skips every node that has not started. */
  readonly signal: AbortSignal;
  /** Aborts `signal`, and with it the engine's running statements: `--fail-fast`. */
  readonly abort: () => void;
}

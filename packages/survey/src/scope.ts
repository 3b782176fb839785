// What every part of a survey works with: what is known of the warehouse so far, and the options of one call.
import type { QueryPort } from "@whorl/core";
import type { Tallies } from "@whorl/planner";
import type { StateReader } from "@whorl/state";
import type { Ambient } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import type { NodeKeys } from "./keys.ts";
import type { RelationIndex } from "./relation-index.ts";
import type { Reader, Versions } from "./versions.ts";

export interface SurveyScope {
  readonly context: SurveyContext;
  readonly state: StateReader;
  readonly relationIndex: RelationIndex;
  readonly versions: Versions;
  readonly keys: NodeKeys;
  /** Those of cursor models' inputs, by all that they depend on. Promises, so that two workers do not both scan one input. */
  readonly inputTallies: Map<string, Promise<Tallies>>;
  readonly ambient: Ambient;
  /** Of the session's settings. */
  readonly settingsHash: string;
}

export interface SurveyOptions extends Reader {
  /** What templates query through. */
  readonly warehouse: QueryPort;
  /** For a node that is not selected: it is judged as a build without flags would judge it, and its logs are dropped. */
  readonly unselected?: boolean;
  /** For a model that `replay_on_change: full` builds from nothing. */
  readonly isReplay?: boolean;
  /** For an audit of rows that a hook has written: it reads them even under `--empty`. */
  readonly afterHooks?: boolean;
  /** The nodes that have just been written. An audit that reads one runs, whatever it gave before. */
  readonly written?: ReadonlySet<string>;
  /** Set by a plan, where no parent is built before its children are surveyed: the nodes that a build would write. */
  readonly toBeWritten?: ReadonlySet<string>;
}

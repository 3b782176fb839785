// What a front end gives each command, and the events that it gets back.
import type {
  Cell,
  Column,
  Cost,
  Event,
  Freshness,
  Host,
  Invocation,
  Node,
  NodeResult,
  Project,
  Secrets,
  SourceNode,
  Warning,
} from "@whorl/core";
import type { ProjectMemory } from "@whorl/project";
import type { CommandOptions } from "./options.ts";
import type { Spending } from "./spending.ts";

export interface Call extends Pick<Host, "cwd" | "env" | "shellEnv" | "self" | "signal"> {
  readonly options: CommandOptions;
  readonly invocationId: string;
  /** Of how the options were given. They are judged once the project's `flags:` are known. */
  readonly warnings?: readonly Warning[];
  /** In a retry, the nodes that the first run selected. They are not deferred either. */
  readonly firstSelection?: readonly string[];
  /** Calls that share one need not read the cache's files again. */
  readonly memory?: ProjectMemory;
  /** Calls that share one have their costs added up. */
  readonly spending?: Spending;
  /** Whether a program follows the events, and may open a node's artifacts as soon as it hears of the node. */
  readonly isFollowed?: boolean;
  /** How many bad rows of each failed audit a person is there to see. Without it, a build reads none. */
  readonly badRowsToShow?: number;
  /** Asks whether to go on with what would lose rows of a protected target. Where nobody can be asked, that is refused. */
  readonly confirm?: (warning: string) => Promise<boolean>;
  /** The command adds the secrets that it meets. The front end masks them in the events and results that it shows. */
  readonly secrets: Secrets;
  /** The `--warn-error` rules are applied first, so it gets no warning that is silenced, repeated or an error. */
  readonly emit: (event: CommandEvent) => void;
}

/** The first rows of a node, or without `node`, of inline SQL. */
export interface Preview {
  readonly node?: Node;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
}

export interface SourceChecked {
  readonly source: SourceNode;
  readonly status: Freshness["status"];
  /** The source's age, or why it is not known. */
  readonly detail: string;
  readonly index: number;
  readonly total: number;
  /** In milliseconds. */
  readonly elapsed: number;
}

/** A relation or a schema that `prune` has dealt with. */
interface Pruned {
  readonly outcome: "dropped" | "would drop" | "kept" | "failed";
  readonly type: string;
  readonly name: string;
  readonly notes: readonly (string | undefined)[];
}

export type CommandEvent =
  | Event
  /** The project has no errors, so files may be written for it. `deps` parses no `project`. */
  | { readonly kind: "loaded"; readonly logPath: string; readonly project?: Project }
  /** These two enclose the executor's events. `ended` does not wait for the artifacts to be written. Its `cost` is the whole run's. */
  | { readonly kind: "selected"; readonly invocation: Invocation; readonly project: Project }
  | { readonly kind: "ended"; readonly results: readonly NodeResult[]; readonly elapsed: number; readonly cost?: Cost }
  /** Follows `ended`, once the artifacts are written. Unless all could be, the command then throws. */
  | { readonly kind: "saved"; readonly isWhole: boolean }
  | { readonly kind: "cloned"; readonly result: NodeResult }
  | ({ readonly kind: "preview" } & Preview)
  | ({ readonly kind: "freshness" } & SourceChecked)
  | ({ readonly kind: "pruned" } & Pruned);

/** What a command that writes run_results.json gives back. `retry` can give any of them. */
export type CommandResult = { readonly results: readonly NodeResult[] } & (
  | { readonly kind: "build"; readonly cost?: Cost }
  | { readonly kind: "compile"; readonly select: readonly string[]; readonly folder: string }
  | { readonly kind: "clone"; readonly from: string; readonly into: string }
  /** Without `macro`, it ran `--sql`. */
  | { readonly kind: "run-operation"; readonly macro?: string }
  | { readonly kind: "nothing to retry"; readonly command: string }
);

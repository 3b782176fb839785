// What a survey is given.
import type {
  Cache,
  Emit,
  Hash,
  Invocation,
  Mask,
  Node,
  Project,
  Renderer,
  SeedNode,
  SourceNode,
  Unknown,
} from "@whorl/core";
import type { KnownTables } from "@whorl/state";
import type { Engine } from "@whorl/warehouse";

export interface SurveyContext {
  readonly project: Project;
  readonly invocation: Invocation;
  /** The ids of the nodes that the command runs, or plans. */
  readonly selected?: ReadonlySet<string>;
  readonly engine: Engine;
  readonly renderer: Renderer;
  readonly cache: Cache;
  readonly hash: Hash;
  readonly emit: Emit;
  /** For the text that state keeps only to be shown. */
  readonly mask: Mask;
  /** What earlier builds have found of the tables, where nothing has written the warehouse since. */
  readonly knownTables?: KnownTables;
  /** A hash of the rows that a seed or a managed source would load, or why only loading them can tell. */
  readonly loadVersion: (node: SeedNode | SourceNode) => Promise<string | Unknown>;
  /** A hash of a Python model's file, and of all that it imports from the profile's `module_paths`. */
  readonly moduleVersion: (node: Node) => string;
}

// Runs templates at parse time, with `execute` false, to learn what they depend on and how they configure themselves.
import type { JsonObject, Macro } from "@whorl/core";
import type { RefTarget } from "../context/node-index.ts";
import type { Setup, Subject } from "../context/setup.ts";

export interface Findings {
  /** In the order of the calls, with repeats. */
  readonly refs: readonly RefTarget[];
  readonly sources: readonly (readonly [source: string, table: string])[];
  /** The arguments of each `metric(…)` and `function(…)`: a name, or a package and a name. */
  readonly metrics: readonly (readonly string[])[];
  readonly functions: readonly (readonly string[])[];
  /** The arguments of each `config(…)`, with `pre_hook` and `post_hook` spelt `pre-hook` and `post-hook`. */
  readonly configs: readonly JsonObject[];
  /** The unique ids of the macros that the text itself called. Built-in ones are `macro.dbt.name`. */
  readonly macros: readonly string[];
}

/** All of it is synchronous and cached, and fails with a `WhorlError` that has a place. */
export interface Inspector {
  /** Runs `text` (a hook, say) in the node's context, or else the node's `raw_code`. */
  inspect(node: Subject, text?: string): Findings;
  /** `generate_database_name`, `generate_schema_name` or `generate_alias_name`, as the node's package overrides it. */
  generateName(part: "database" | "schema" | "alias", custom: string | null, node: Subject): string | null;
  /** The unique ids of the macros that a macro's text names, dispatch included. Fails if it does not parse. */
  macroDependencies(macro: Macro): readonly string[];
}

export function createInspector(_setup: Setup): Inspector {
  throw new Error("not written yet");
}

// An incremental model's strategy: one of dbt's, as a way to change rows, or a macro of the project's.
import { type Column, type Relation, stringList, WhorlError } from "@whorl/core";
import { allOf, type Method } from "@whorl/dialects";
import { macroOfStrategy, strategyMacro } from "@whorl/survey";
import type { Job } from "../lifecycle/job.ts";
import { checkKeys, keyOf, keyParts } from "./keys.ts";
import { checkMergeConfig, mergeOf } from "./merge.ts";

const BUILT_IN = ["append", "delete+insert", "merge", "microbatch"];

export interface Strategy {
  readonly name: string;
  /** Whether rows are matched by the `unique_key`. */
  readonly isKeyed: boolean;
  /** Whether a matched row is updated, rather than replaced. */
  readonly merges: boolean;
  /** The project's macro that gives the statements, where there is one. */
  readonly macro: string | undefined;
}

export function strategyOf(job: Job): Strategy {
  const { node, worker } = job;
  const { renderer, engine } = worker.request;
  const given = String(node.config.incremental_strategy ?? "default");
  const macro = strategyMacro(renderer, engine.dialect, node);
  const hasKey = keyParts(job).length > 0;
  const replaces = hasKey && (engine.dialect.traits.keyImpliesReplace || Boolean(node.config.cursor));
  const name = given !== "default" || macro ? given : replaces ? "delete+insert" : "append";
  if (!macro && !BUILT_IN.includes(name)) {
    throw new WhorlError("UNKNOWN_STRATEGY", `There is no incremental strategy '${name}'`, {
      place: node.whorl,
      hint: `Use one of ${BUILT_IN.join(", ")}, or define the macro ${macroOfStrategy(given)}(arg_dict).`,
    });
  }
  const isKeyed = !macro && (name === "microbatch" ? replaces : hasKey && name !== "append");
  const merges = isKeyed && (name === "merge" || (name === "microbatch" && engine.dialect.traits.microbatchMerges));
  if (merges || (name === "merge" && !macro)) checkMergeConfig(job);
  return { name, macro, isKeyed, merges };
}

export function predicatesOf({ node: { config } }: Job): string[] {
  return stringList(config.predicates ?? config.incremental_predicates);
}

/** `window` is a batch's condition on the table's rows. All but a merge by key replace the rows that meet it. */
export function methodOf(job: Job, strategy: Strategy, columns: readonly Column[], window?: string): Method {
  const predicates = predicatesOf(job);
  if (strategy.merges) return mergeOf(job, columns, predicates, window);
  if (strategy.isKeyed) return { kind: "replace", key: keyOf(job, columns), predicates, window };
  if (!window) return { kind: "append" };
  return {
    kind: "replace",
    predicates,
    window: strategy.name === "microbatch" ? allOf([window, ...predicates]) : window,
  };
}

/** Several rows for one key are an error in a merge, and else a warning. */
export async function checkMethodKeys(job: Job, table: Relation, method: Method): Promise<void> {
  const refusal = method.kind === "merge" ? "A merge cannot tell which row to keep." : undefined;
  if (method.kind !== "append" && method.key) await checkKeys(job, table, method.key, refusal);
}

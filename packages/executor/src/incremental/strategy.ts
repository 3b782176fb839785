// An incremental model's strategy: one of dbt's, as a way to change rows, or a macro of the project's.
import { type Column, stringList, WhorlError } from "@whorl/core";
import { type Key, keyImpliesReplace, type Method, SOURCE } from "@whorl/dialects";
import type { Job } from "../lifecycle/job.ts";
import { keyOf, keyParts, namedColumn } from "./keys.ts";

const BUILT_IN = ["append", "delete+insert", "merge", "microbatch"];

/** The macros that dbt's own strategies get their statements from, and that a project may override. */
const STATEMENT_MACROS = new Map([
  ["merge", "get_merge_sql"],
  ["delete+insert", "get_delete_insert_merge_sql"],
]);

export const MERGE_REFUSAL = "A merge cannot tell which row to keep.";

export interface Strategy {
  readonly name: string;
  /** Whether rows are matched by the `unique_key`. */
  readonly isKeyed: boolean;
  /** The project's macro that gives the statements, where there is one. */
  readonly macro: string | undefined;
}

function macroOf(strategy: string): string {
  return `get_incremental_${strategy.replace("+", "_")}_sql`;
}

export function strategyOf(job: Job): Strategy {
  const { node, worker } = job;
  const { renderer, engine } = worker.request;
  const given = String(node.config.incremental_strategy ?? "default");
  const suffix = macroOf(given);
  const names = [suffix, ...[...engine.dialect.dispatchPrefixes, "default"].map((prefix) => `${prefix}__${suffix}`)];
  const own = names.find((name) => renderer.defines(node, name));
  const hasKey = keyParts(job).length > 0;
  const replaces = hasKey && (keyImpliesReplace(engine.dialect) || Boolean(node.config.cursor));
  const name = given !== "default" || own ? given : replaces ? "delete+insert" : "append";
  const statements = STATEMENT_MACROS.get(name);
  const macro = own ?? (statements && renderer.defines(node, statements) ? macroOf(name) : undefined);
  if (!macro && !BUILT_IN.includes(name)) {
    throw new WhorlError("UNKNOWN_STRATEGY", `There is no incremental strategy '${name}'`, {
      place: node.whorl,
      hint: `Use one of ${BUILT_IN.join(", ")}, or define the macro ${suffix}(arg_dict).`,
    });
  }
  if (node.config.merge_update_columns && node.config.merge_exclude_columns) {
    throw new WhorlError("BAD_CONFIG", "merge_update_columns and merge_exclude_columns cannot both be set", {
      place: node.whorl,
    });
  }
  return { name, macro, isKeyed: !macro && (name === "microbatch" ? replaces : hasKey && name !== "append") };
}

export function predicatesOf({ node: { config } }: Job): string[] {
  return stringList(config.predicates ?? config.incremental_predicates);
}

function updatesOf(job: Job, columns: readonly Column[], key: Key): Map<string, string> {
  const { quote } = job.worker.request.engine.dialect;
  const only = stringList(job.node.config.merge_update_columns).map((name) =>
    namedColumn(job, columns, "merge_update_columns", name),
  );
  const excluded = stringList(job.node.config.merge_exclude_columns).map((name) =>
    name.replaceAll('"', "").toLowerCase(),
  );
  const updated = only.length > 0 ? only : columns.filter(({ name }) => !excluded.includes(name.toLowerCase()));
  // A matched key is equal already, and an engine may refuse to update an indexed column.
  const changing = updated.filter(({ name }) => !key.parts.includes(quote(name)));
  return new Map(changing.map(({ name }) => [name, `${SOURCE}.${quote(name)}`]));
}

/** `window` is a batch's condition on the table's rows. All but a merge by key replace the rows that meet it. */
export function methodOf(job: Job, { name, isKeyed }: Strategy, columns: readonly Column[], window?: string): Method {
  if (!isKeyed) return window ? { kind: "replace", predicates: [], window } : { kind: "append" };
  const predicates = predicatesOf(job);
  if (name !== "merge") return { kind: "replace", key: keyOf(job, columns), predicates, window };
  for (const part of keyParts(job)) namedColumn(job, columns, "A merge's unique_key", part);
  const written = keyOf(job, columns);
  // The open window is merged again by every build, which must not add its null keys each time.
  const key = window ? { ...written, nullSafe: true } : written;
  return { kind: "merge", key, predicates, updates: updatesOf(job, columns, key) };
}

// What differs between running a template to learn its dependencies, and running it for its SQL.
import type { JsonObject, Relation, RenderOptions } from "@whorl/core";
import type { Value } from "@whorl/jinja";
import type { RefTarget } from "./node-index.ts";
import type { RelationValue } from "./objects/relation.ts";

export interface Mode {
  /** dbt's `execute`: false at parse time, when the warehouse is asked nothing. */
  readonly execute: boolean;
  /**
   * Set while a relation's name is worked out. An unset `var` is then an error, where a parse would take it for none.
   * `packageName` is that of the macro or file that gives the name, whose vars are seen too.
   */
  readonly naming?: { readonly packageName: string };
  readonly options: RenderOptions;
  ref(target: RefTarget): Value;
  source(source: string, table: string): Value;
  /** `metric(…)` and `function(…)`, by a name or a package and a name. */
  resource(kind: "metric" | "function", path: readonly string[]): Value;
  self(): Value;
  configure(settings: JsonObject): void;
  /** Points SQL that is about to run at whatever stands in for its inputs. */
  redirect(sql: string): string;
  /** What stands in a relation's place: a unit test's fixture, or the staged rows that an audit judges. */
  standIn(relation: Relation): RelationValue | undefined;
  /** Names of its own, such as `graph` and `results`. They win over the usual ones. */
  member(name: string): Value | undefined;
}

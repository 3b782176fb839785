// A template's world at parse time: what it refs and configures is written down, and nothing is looked up.
import type { JsonObject, RenderOptions } from "@whorl/core";
import type { Value } from "@whorl/jinja";
import type { Mode } from "../context/mode.ts";
import type { RefTarget } from "../context/node-index.ts";
import { MetricValue } from "../context/objects/metric.ts";
import { RelationValue } from "../context/objects/relation.ts";
import type { TemplateSubject } from "../context/setup.ts";
import type { SharedRenderState } from "../context/shared-render-state.ts";

export class ParseMode implements Mode {
  readonly execute = false;
  readonly naming: Mode["naming"];
  readonly options: RenderOptions = {};
  readonly refs: RefTarget[] = [];
  readonly sources: [string, string][] = [];
  readonly metrics: (readonly string[])[] = [];
  readonly functions: (readonly string[])[] = [];
  readonly configs: JsonObject[] = [];
  private readonly shared: SharedRenderState;
  private readonly node: TemplateSubject;

  constructor(shared: SharedRenderState, node: TemplateSubject, naming?: Mode["naming"]) {
    this.naming = naming;
    this.shared = shared;
    this.node = node;
  }

  /** As in dbt, it gives the node's own relation, since the one that it names is not known yet. */
  ref(target: RefTarget): Value {
    this.refs.push(target);
    return this.self();
  }

  source(source: string, table: string): Value {
    this.sources.push([source, table]);
    return this.self();
  }

  resource(kind: "metric" | "function", path: readonly string[]): Value {
    (kind === "metric" ? this.metrics : this.functions).push(path);
    return kind === "metric" ? new MetricValue(path.at(-1) ?? "", path.at(-2) ?? null) : this.self();
  }

  self(): Value {
    const { dialect, setup } = this.shared;
    const { name, alias = name, database = setup.target.database, schema = setup.target.schema } = this.node;
    const place = { database: database as string | null, schema: String(schema) };
    return RelationValue.of(dialect, {
      ...place,
      identifier: alias,
      quoting: this.node.whorl.quoting ?? setup.quoting,
    });
  }

  configure(settings: JsonObject): void {
    this.configs.push(settings);
  }

  redirect(sql: string): string {
    return sql;
  }

  standIn(): undefined {
    return undefined;
  }

  member(): undefined {
    return undefined;
  }
}

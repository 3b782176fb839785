// A template's world at run time: refs give real relations, and the warehouse answers.

import {
  type DataNode,
  isDataNode,
  isEphemeral,
  type JsonObject,
  labelOf,
  type RefOverride,
  type Relation,
  type RenderOptions,
  WhorlError,
} from "@whorl/core";
import { sampleSql } from "@whorl/dialects";
import type { Value } from "@whorl/jinja";
import { fail, own } from "../context/data.ts";
import type { Mode } from "../context/mode.ts";
import type { RefTarget } from "../context/node-index.ts";
import { givesSettings, nodeValue } from "../context/node-members.ts";
import { MetricValue } from "../context/objects/metric.ts";
import { RelationValue } from "../context/objects/relation.ts";
import type { TemplateSubject } from "../context/setup.ts";
import { Trace } from "../context/trace.ts";
import type { ProjectView } from "./project-view.ts";
import { resultsMember } from "./run-results.ts";
import { StandIns, usualValue } from "./stand-ins.ts";

export interface RunSettings {
  /** The only nodes that it may ref, since the graph has it wait for no others. */
  readonly parents?: readonly string[];
  readonly members?: Readonly<Record<string, Value>>;
}

export class RunMode implements Mode {
  readonly execute = true;
  readonly options: RenderOptions;
  readonly trace = new Trace();
  /** The unique ids that `ref` and `source` gave, and those of them that must be injected as CTEs. */
  readonly inputs = new Set<string>();
  readonly ephemerals = new Set<string>();
  /** What `set_sql_header` set. */
  header: string | undefined;
  private readonly view: ProjectView;
  private readonly node: TemplateSubject;
  private readonly settings: RunSettings;
  private readonly standIns: StandIns;

  constructor(view: ProjectView, node: TemplateSubject, options: RenderOptions, settings: RunSettings = {}) {
    this.view = view;
    this.node = node;
    this.options = options;
    this.settings = settings;
    this.standIns = new StandIns(view.dialect, view.project.target.database, options.warehouse);
    // SQL may name one of these without asking `ref` or `this` for it.
    for (const [id, override] of options.overrides ?? []) {
      const input = view.project.nodes.get(id);
      if (input && isDataNode(input) && !isEphemeral(input))
        this.standIns.valueFor(usualValue(view.dialect, input, view.resolve(input)), override, false);
    }
  }

  ref(target: RefTarget): Value {
    this.trace.ask(["ref", this.node.package_name, target.name, target.package, target.version]);
    return this.input(this.view.ref(target, this.node.package_name), `ref('${target.name}')`);
  }

  source(source: string, table: string): Value {
    this.trace.ask(["source", this.node.package_name, source, table]);
    return this.input(this.view.source(source, table, this.node.package_name));
  }

  private requireParent(node: DataNode, call: string): void {
    if (this.settings.parents?.includes(node.unique_id) !== false) return;
    throw new WhorlError("HIDDEN_REF", `${labelOf(node)} is read only at run time, so it may not be built first`, {
      hint: `Add this line to the file: -- depends_on: {{ ${call} }}`,
    });
  }

  /** Nothing stands in for a function: a unit test and `--empty` call the real one. */
  private function(path: readonly string[]): Value {
    const {
      view,
      node: { package_name: from },
    } = this;
    this.trace.ask(["function", from, path]);
    const node = view.function(path, from);
    this.requireParent(node, `function('${node.name}')`);
    return RelationValue.of(view.dialect, view.resolve(node), "function");
  }

  private input(node: DataNode, call?: string): Value {
    const { view, options } = this;
    const id = node.unique_id;
    if (call) this.requireParent(node, call);
    const override = this.overrideOf(node);
    this.inputs.add(id);
    if (isEphemeral(node) && (override?.kind ?? "filter") === "filter") this.ephemerals.add(id);
    return this.standIns.valueFor(usualValue(view.dialect, node, view.resolve(node)), override, options.empty ?? false);
  }

  /** A batch reads the part of its window that is in the sample. */
  private overrideOf(input: DataNode): RefOverride | undefined {
    const given = this.options.overrides?.get(input.unique_id);
    const where = sampleSql(this.view.dialect, input, this.options.sample);
    if (where === undefined || (given && given.kind !== "filter")) return given;
    return { kind: "filter", where: given ? `(${given.where}) and ${where}` : where };
  }

  resource(kind: "metric" | "function", path: readonly string[]): Value {
    if (kind === "function") return this.function(path);
    const { project } = this.view;
    const [name, packageName] = path.toReversed();
    const owners = packageName === undefined ? [project.name, this.node.package_name] : [packageName];
    const [node] = owners.flatMap((owner) => project.nodes.get(`${kind}.${owner}.${name}`) ?? []);
    if (!node) fail(`the ${kind} '${path.join(".")}' was not found`);
    this.trace.repeatable = false;
    return new MetricValue(node.name, node.package_name, nodeValue(node));
  }

  private placeOf(node: TemplateSubject & { readonly identifier?: string }): Relation {
    const { target } = this.view.project;
    const { database = target.database, schema = target.schema, identifier = node.alias ?? node.name } = node;
    return { database, schema, identifier, quoting: node.whorl.quoting };
  }

  self(): Value {
    const { node, view } = this;
    if (node.resource_type === "operation") return null;
    const usual = RelationValue.of(view.dialect, this.placeOf(node));
    return this.standIns.valueFor(usual, this.options.overrides?.get(node.unique_id), false);
  }

  configure({ sql_header }: JsonObject): void {
    if (typeof sql_header === "string") this.header = sql_header;
  }

  redirect(sql: string): string {
    return this.standIns.redirect(sql);
  }

  standIn(relation: Relation): RelationValue | undefined {
    const { dialect, project } = this.view;
    for (const [id, override] of this.options.overrides ?? []) {
      const node = project.nodes.get(id);
      if (override.kind === "filter" || !node || !isDataNode(node)) continue;
      const usual = this.view.resolve(node);
      if (dialect.key(usual) !== dialect.key(relation)) continue;
      return this.standIns.valueFor(RelationValue.of(dialect, usual), override, false).with({ type: "table" });
    }
    return undefined;
  }

  member(name: string): Value | undefined {
    if (givesSettings(name)) this.trace.readSettings = true;
    if (name === "graph" || name === "selected_resources") {
      this.trace.repeatable = false;
      return name === "graph" ? this.view.graph : [...(this.view.options.selected ?? [])];
    }
    const { results } = this.options;
    return own(this.settings.members ?? {}, name) ?? (results && resultsMember(results, name));
  }
}

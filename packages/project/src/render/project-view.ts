// The parsed project as the renders of one command see it.
import {
  type DataNode,
  didYouMean,
  labelOf,
  type Node,
  type Project,
  type Relation,
  relationOf,
  WhorlError,
} from "@whorl/core";
import { Dict } from "@whorl/jinja";
import { valueFrom } from "../context/data.ts";
import { NodeIndex, type RefTarget } from "../context/node-index.ts";
import { nodeValue } from "../context/node-members.ts";
import type { Setup } from "../context/setup.ts";
import { SharedRenderState } from "../context/shared-render-state.ts";
import type { Question } from "../context/trace.ts";

export interface RendererOptions {
  /** Where a node is read from instead of its own relation, by unique id. */
  readonly deferred?: ReadonlyMap<string, Relation>;
  /** The unique ids for `selected_resources`. */
  readonly selected?: readonly string[];
}

/** The key of `graph` that holds each type of node; any other type that dbt has is under `nodes`. */
const SECTIONS: Partial<Record<Node["resource_type"], string>> = {
  source: "sources",
  exposure: "exposures",
  metric: "metrics",
  semantic_model: "semantic_models",
  saved_query: "saved_queries",
  function: "functions",
  unit_test: "unit_tests",
  task: "scripts",
  asset: "scripts",
};

export class ProjectView extends SharedRenderState {
  readonly project: Project;
  readonly options: RendererOptions;
  /** By the question's text. */
  private readonly answers = new Map<string, string>();
  private madeIndex: NodeIndex | undefined;
  private madeGraph: Dict | undefined;

  constructor(setup: Setup, project: Project, options: RendererOptions) {
    super(setup);
    this.project = project;
    this.options = options;
  }

  get index(): NodeIndex {
    const ownFirst = this.setup.flags.require_ref_searches_node_package_before_root === true;
    this.madeIndex ??= new NodeIndex(this.project.nodes.values(), this.project.name, ownFirst);
    return this.madeIndex;
  }

  /** One for the whole command, as in dbt: packages keep notes in it. */
  get graph(): Dict {
    if (!this.madeGraph) {
      const sections = new Map(["nodes", ...Object.values(SECTIONS)].map((name) => [name, new Dict()]));
      for (const [id, node] of this.project.nodes) {
        sections.get(SECTIONS[node.resource_type] ?? "nodes")?.set(id, nodeValue(node));
      }
      this.madeGraph = new Dict([...sections, ["groups", valueFrom(this.project.groups)]]);
    }
    return this.madeGraph;
  }

  resolve(node: DataNode): Relation {
    return this.options.deferred?.get(node.unique_id) ?? relationOf(node);
  }

  override answer(question: Question): string {
    switch (question[0]) {
      case "ref":
        return this.answerWith(
          this.index.ref({ name: question[2], package: question[3], version: question[4] }, question[1]),
        );
      case "source":
        return this.answerWith(this.index.source(question[2], question[3], question[1]));
      case "function":
        return this.answerWith(this.index.function(question[2], question[1]));
      default:
        return super.answer(question);
    }
  }

  private answerWith(node: DataNode | undefined): string {
    const elsewhere = node && this.options.deferred?.get(node.unique_id);
    return node ? this.digestOf(node) + (elsewhere ? JSON.stringify(elsewhere) : "") : "";
  }

  /** See `Renderer.keyOf`. */
  keyOf(node: Node, asked: readonly string[], more: string): string {
    let text = this.digest + this.digestOf(node) + more;
    for (const question of asked) {
      const answer = this.answers.get(question) ?? this.answer(JSON.parse(question));
      this.answers.set(question, answer);
      text += `\0${answer}`;
    }
    return this.setup.hash(text);
  }

  /** A pointer is made from its model alone. */
  private digestOf({ unique_id: id, whorl }: Node): string {
    return this.project.digests.get(whorl.pointsAt ?? id) ?? "";
  }

  ref(target: RefTarget, from: string): DataNode {
    const found = this.index.ref(target, from);
    if (found) return found;
    const version = target.version === null ? "" : ` at version ${target.version}`;
    const where = target.package === null ? "" : ` in the package '${target.package}'`;
    throw this.unknown(`'${target.name}'${version}${where}`, target.name, this.index.refNames());
  }

  source(source: string, table: string, from: string): DataNode {
    const found = this.index.source(source, table, from);
    if (found) return found;
    throw this.unknown(`The source '${source}.${table}'`, `${source}.${table}`, this.index.sourceNames());
  }

  function(path: readonly string[], from: string): DataNode {
    const found = this.index.function(path, from);
    if (found) return found;
    const names = [...this.project.nodes.values()].flatMap((node) =>
      node.resource_type === "function" ? node.name : [],
    );
    throw this.unknown(`The function '${path.join(".")}'`, path.at(-1) ?? "", names);
  }

  private unknown(subject: string, name: string, known: Iterable<string>): WhorlError {
    const isDisabled = this.project.disabled.some((node) => node.name === name || labelOf(node) === name);
    const hint = isDisabled ? undefined : didYouMean(name, known);
    return new WhorlError("UNKNOWN_REF", `${subject} ${isDisabled ? "is disabled" : "was not found"}`, { hint });
  }
}

// Turns what each node names into edges, and reports what is missing, disabled or out of its reach.
import { type DataNode, didYouMean, labelOf, type ModelNode, type Node, type Place, relationEntry } from "@whorl/core";
import { NodeIndex, type RefTarget } from "../context/node-index.ts";
import { lineAt } from "../files/read-text.ts";
import type { Parse, Unlinked } from "../parse-context.ts";

/** Each suggestion compares a name with all others, so a project with thousands of broken refs gets only so many. */
const MAX_SUGGESTIONS = 200;

interface Missing {
  readonly code: string;
  /** As a template spells it. */
  readonly call: string;
  readonly name: string;
  readonly disabled: boolean;
  /** Whether a file that could not be read may have declared it. */
  readonly declared: boolean;
  readonly hint: () => string | undefined;
}

export class Linker {
  /** Of the enabled nodes. */
  readonly index: NodeIndex;
  private readonly disabled: NodeIndex;
  private readonly byName = new Map<string, Node[]>();
  private readonly parse: Parse;
  private readonly allDeclared: boolean;
  private suggestions = 0;

  /** Without `allDeclared`, a property file could not be read, and what it may have declared is not reported missing. */
  constructor(parse: Parse, nodes: readonly Node[], allDeclared: boolean) {
    const { projectName, flags } = parse.setup;
    const ownFirst = flags.require_ref_searches_node_package_before_root === true;
    const indexOf = (enabled: boolean): NodeIndex =>
      new NodeIndex(
        nodes.filter(({ config }) => config.enabled === enabled),
        projectName,
        ownFirst,
      );
    this.parse = parse;
    this.allDeclared = allDeclared;
    this.index = indexOf(true);
    this.disabled = indexOf(false);
    for (const node of nodes) {
      if (node.resource_type === "test") continue;
      const key = `${node.resource_type}.${node.name}`;
      this.byName.set(key, [...(this.byName.get(key) ?? []), node]);
    }
  }

  /** An audit of something that is missing or disabled comes back disabled. */
  link(node: Unlinked): Node {
    if (!node.config.enabled) return node.resource_type === "test" ? { ...node, ...this.attachment(node) } : node;
    const sources = (node.sources ?? []).map(([source, table]) => this.source(node, source, table));
    const refs = (node.refs ?? []).map((target) => this.ref(node, target));
    const metrics = (node.metrics ?? []).map((args) => this.named(node, "metric", args));
    const functions = (node.functions ?? []).map(
      (args) => this.index.function(args, node.package_name) ?? this.named(node, "function", args),
    );
    const parents = [...sources, ...refs, ...metrics, ...functions];
    const ids = parents.flatMap((parent) => parent?.unique_id ?? []);
    const depends_on = { macros: node.depends_on.macros, nodes: [...new Set([...node.depends_on.nodes, ...ids])] };
    const linked: Node = { ...node, depends_on };
    if (linked.resource_type === "test") {
      const onSource = String(linked.test_metadata?.kwargs.model).includes("(source(");
      const subject = linked.test_metadata && (onSource ? sources : refs).at(-1);
      if (subject) Object.assign(linked, { whorl: { ...linked.whorl, subject: subject.unique_id } });
      Object.assign(linked, this.attachment(node));
      if (parents.includes(undefined)) return { ...linked, config: { ...linked.config, enabled: false } };
    }
    if (linked.resource_type === "semantic_model" && refs[0])
      Object.assign(linked, { node_relation: relationEntry(refs[0]) });
    for (const parent of refs) if (parent?.resource_type === "model") this.checkAccess(linked, parent);
    return linked;
  }

  /** As in dbt, a package's audit stays attached to its own node, even where `ref` gives the root project's. */
  private attachment(audit: Unlinked): { attached_node?: string; group?: string | null } {
    const isOnRef = audit.resource_type === "test" && String(audit.test_metadata?.kwargs.model).includes("(ref(");
    const target = isOnRef ? audit.refs?.at(-1) : undefined;
    const from = audit.package_name;
    const attached = target && (this.index.ref({ ...target, package: from }, from) ?? this.index.ref(target, from));
    return attached ? { attached_node: attached.unique_id, group: attached.group ?? null } : {};
  }

  /** Every version, enabled or not, from `from` or else from the first package that has one. */
  modelsNamed(name: string, from: string): ModelNode[] {
    const models = (this.byName.get(`model.${name}`) ?? []) as ModelNode[];
    const owner = models.some((model) => model.package_name === from) ? from : models[0]?.package_name;
    return models.filter((model) => model.package_name === owner);
  }

  nearRefs(name: string): string | undefined {
    return didYouMean(name, this.index.refNames());
  }

  private ref(node: Node, target: RefTarget): DataNode | undefined {
    const { name, version } = target;
    const found = this.index.ref(target, node.package_name);
    if (found && target.package === null) this.checkDirection(node, found);
    if (found) return found;
    const args = [target.package, name].flatMap((each) => (each === null ? [] : `'${each}'`));
    return this.missing(node, {
      code: "UNKNOWN_REF",
      call: `ref(${args.join(", ")}${version === null ? "" : `, v=${version}`})`,
      name,
      disabled: this.disabled.ref(target, node.package_name) !== undefined,
      declared: version !== null || this.parse.problems.unreadNames.has(name),
      hint: () => {
        const others = this.byName.get(`model.${name}`)?.map((model) => `${model.package_name}.${labelOf(model)}`);
        return others ? `There is only ${others.join(", ")}.` : this.nearRefs(name);
      },
    });
  }

  private checkDirection(node: Node, parent: DataNode): void {
    const { projectName, flags } = this.parse.setup;
    if (node.package_name === projectName || parent.package_name !== projectName) return;
    if (flags.require_ref_searches_node_package_before_root === true) return;
    const text = `'${labelOf(node)}' of the package '${node.package_name}' reads the root project's '${labelOf(parent)}'. With the flag require_ref_searches_node_package_before_root, the package's own would come first.`;
    const data = { node_name: node.name, package_name: node.package_name, root_project_unique_id: parent.unique_id };
    this.parse.problems.warn("PackageNodeDependsOnRootProjectNode", text, placeOfMention(node, parent.name), { data });
  }

  private source(node: Node, source: string, table: string): DataNode | undefined {
    return (
      this.index.source(source, table, node.package_name) ??
      this.missing(node, {
        code: "UNKNOWN_SOURCE",
        call: `source('${source}', '${table}')`,
        name: table,
        disabled: this.disabled.source(source, table, node.package_name) !== undefined,
        declared: true,
        hint: () => didYouMean(`${source}.${table}`, this.index.sourceNames()),
      })
    );
  }

  /** `args` is a name, or a package and a name. */
  private named(node: Node, type: "metric" | "function", args: readonly string[]): Node | undefined {
    const name = args.at(-1) ?? "";
    const all = (this.byName.get(`${type}.${name}`) ?? []).filter(
      (each) => args.length < 2 || each.package_name === args[0],
    );
    const prefix = `${type}.`;
    const names = (): string[] =>
      [...this.byName.keys()].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
    return (
      all.find(({ config }) => config.enabled) ??
      this.missing(node, {
        code: `UNKNOWN_${type.toUpperCase()}`,
        call: `${type}('${name}')`,
        name,
        disabled: all.length > 0,
        declared: type === "metric",
        hint: () => didYouMean(name, names()),
      })
    );
  }

  private missing(node: Node, { code, call, name, disabled, declared, hint }: Missing): undefined {
    const { problems } = this.parse;
    const isAudit = node.resource_type === "test";
    if (disabled ? isAudit : declared && !this.allDeclared) return;
    const place = placeOfMention(node, name);
    const message = `'${labelOf(node)}' depends on ${call}, which ${disabled ? "is disabled" : "does not exist"}`;
    const advice = disabled
      ? "Enable it, or disable what reads it."
      : this.suggestions++ < MAX_SUGGESTIONS
        ? hint()
        : undefined;
    if (isAudit)
      problems.warn("NodeNotFoundOrDisabled", `${message}, so it will not run. ${advice ?? ""}`.trim(), place);
    else problems.report(disabled ? "DISABLED_REF" : code, message, { place, hint: advice });
  }

  private checkAccess(node: Node, model: ModelNode): void {
    if (model.access === "public" || node.resource_type === "sql_operation") return;
    if ([node, model].some(({ unique_id }) => this.parse.problems.doubtful.has(unique_id))) return;
    const restricted =
      node.package_name !== model.package_name &&
      this.parse.packages.some(
        ({ name, entry }) => name === model.package_name && entry.get("restrict-access") === true,
      );
    const outsideGroup = model.access === "private" && (!node.group || node.group !== model.group);
    if (!outsideGroup && !restricted) return;
    const scope = outsideGroup ? `the group '${model.group}'` : `the package '${model.package_name}'`;
    const message = `'${labelOf(node)}' cannot ref '${labelOf(model)}', which is ${model.access} to ${scope}`;
    const hint = outsideGroup
      ? "Put both in that group, or widen the model's 'access'."
      : "Only its public models can be read.";
    this.parse.problems.report("ACCESS", message, { place: placeOfMention(node, model.name), hint });
  }
}

/** The line of the node's code that has the name in quotes, or else the node's first. */
export function placeOfMention(node: Node, name: string): Place {
  const code = "raw_code" in node ? node.raw_code : "";
  const offsets = [`'${name}'`, `"${name}"`].map((quoted) => code.indexOf(quoted)).filter((offset) => offset >= 0);
  const { file, line } = node.whorl;
  return { file, line: offsets.length > 0 ? line + lineAt(code, Math.min(...offsets)) - 1 : line };
}

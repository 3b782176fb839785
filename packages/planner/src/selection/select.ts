// Evaluates a selection over the graph: methods, graph operators, set logic, and the tests that come along.
import {
  type Emit,
  type Graph,
  graphOf,
  type IndirectSelection,
  isCheck,
  type ResourceType,
  reachable,
  type SelectionOptions,
} from "@whorl/core";
import { nodeTestOf, RESOURCE_TYPES, type Surroundings } from "./methods.ts";
import { adviceFor } from "./near-names.ts";
import {
  badSelector,
  type Combination,
  type Criterion,
  fromDefinition,
  oneOf,
  type Spec,
  specOf,
  unknownSelector,
} from "./spec.ts";
import { wildcard } from "./wildcard.ts";

export interface SelectionRequest extends Surroundings {
  readonly options: SelectionOptions;
  /** The types that the command acts on, and those that it takes only when `--resource-type` asks for them. */
  readonly types: readonly ResourceType[];
  readonly optionalTypes?: readonly ResourceType[];
  readonly emit: Emit;
}

interface Found {
  readonly chosen: Set<string>;
  /** `chosen`, and the tests that still lack a parent, which another part of the selection may supply. */
  readonly possible: Set<string>;
}

interface Scope extends SelectionRequest {
  readonly graph: Graph;
  /** The named selectors that are being evaluated, the outermost first. */
  readonly within: readonly string[];
  /** What each named selector gave in each mode. One that is used many times is evaluated once. */
  readonly known: Map<string, ReadonlySet<string>>;
}

function addAll(to: Set<string>, ids: Iterable<string>): Set<string> {
  for (const id of ids) to.add(id);
  return to;
}

function findSelector(name: string, mode: IndirectSelection, scope: Scope): ReadonlySet<string> {
  const { project, known, emit } = scope;
  const within = [...scope.within, name];
  if (scope.within.includes(name)) {
    const circle = within.slice(within.indexOf(name)).join(" → ");
    throw badSelector(`The selectors of selectors.yml use each other in a circle: ${circle}.`);
  }
  const key = `${mode} ${name}`;
  const chosen =
    known.get(key) ??
    find(fromDefinition(project.selectors[name]?.definition, mode, emit), { ...scope, within }).chosen;
  known.set(key, chosen);
  return chosen;
}

function selectedBy(pattern: string, mode: IndirectSelection, scope: Scope): ReadonlySet<string> {
  const { selectors } = scope.project;
  const names = Object.keys(selectors).filter(wildcard(pattern));
  if (names.length === 0) throw unknownSelector(pattern, selectors);
  return names.map((name) => findSelector(name, mode, scope)).reduce<Set<string>>(addAll, new Set());
}

function matches(criterion: Criterion, scope: Scope): string[] {
  const test = nodeTestOf(criterion, scope, (pattern) => selectedBy(pattern, criterion.mode, scope));
  const ids: string[] = [];
  for (const [id, node] of scope.project.nodes) if (test(node)) ids.push(id);
  return ids;
}

/** Whether a test may run, given the nodes that are chosen. */
function admission(mode: IndirectSelection, chosen: ReadonlySet<string>, { graph }: Scope): (test: string) => boolean {
  if (mode === "eager" || mode === "empty") return () => mode === "eager";
  const upstream = mode === "buildable" ? reachable(graph.parents, chosen) : undefined;
  const there = (id: string): boolean =>
    chosen.has(id) || (upstream !== undefined && (upstream.has(id) || id.startsWith("source.")));
  return (test) => (graph.parents.get(test) ?? []).every(there);
}

function findCriterion(criterion: Criterion, scope: Scope): Found {
  const { graph, project } = scope;
  const matched = matches(criterion, scope);
  const chosen = new Set(matched);
  if (chosen.size === project.nodes.size || chosen.size === 0) return { chosen, possible: chosen };
  if (criterion.childrensParents) {
    addAll(chosen, reachable(graph.children, matched));
    addAll(chosen, reachable(graph.parents, chosen));
  }
  addAll(chosen, reachable(graph.parents, matched, criterion.parents));
  addAll(chosen, reachable(graph.children, matched, criterion.children));
  // A named selector has chosen its tests already, and may have excluded some.
  if (criterion.mode === "empty" || criterion.method === "selector") return { chosen, possible: chosen };

  const tests = [...reachable(graph.children, chosen, 1)].filter((id) => isCheck(project.nodes.get(id)));
  addAll(chosen, tests.filter(admission(criterion.mode, chosen, scope)));
  return { chosen, possible: criterion.mode === "eager" ? chosen : addAll(new Set(chosen), tests) };
}

function combine(kind: Combination["kind"], found: readonly Found[], key: keyof Found): Set<string> {
  const sets = found.map((each) => each[key]);
  const [first = new Set<string>(), ...others] = kind === "union" ? sets.filter(({ size }) => size > 0) : sets;
  if (others.length === 0) return first;
  if (kind === "union") return others.reduce(addAll, new Set(first));
  const wanted = kind === "intersection";
  return new Set([...first].filter((id) => others.every((other) => other.has(id) === wanted)));
}

function findCombination({ kind, parts, mode, typed }: Combination, scope: Scope): Found {
  const found = parts.map((part) => find(part, scope));
  let chosen = combine(kind, found, "chosen");
  const settled = found.every((each) => each.possible === each.chosen);
  const possible = settled ? chosen : combine(kind, found, "possible");
  if (mode === "cautious" || mode === "buildable") {
    chosen = addAll(new Set(chosen), [...possible].filter(admission(mode, chosen, scope)));
  }
  if (typed !== undefined && chosen.size === 0) {
    const empty = parts[found.findIndex((each) => each.chosen.size === 0)];
    const advice = empty?.kind === "criterion" ? adviceFor(empty, scope.project) : undefined;
    const text = `The selector '${typed}' does not match any enabled node.${advice ? ` ${advice}` : ""}`;
    scope.emit({ kind: "warning", name: "NoNodesForSelectionCriteria", text });
  }
  return { chosen, possible };
}

function find(spec: Spec, scope: Scope): Found {
  return spec.kind === "criterion" ? findCriterion(spec, scope) : findCombination(spec, scope);
}

function wantedTypes({ options, types, optionalTypes = [] }: SelectionRequest): Set<ResourceType> {
  const all = [...types, ...optionalTypes];
  const expand = (word: string): readonly ResourceType[] => {
    const type = oneOf("resource type", word, [...RESOURCE_TYPES, "all", "default"] as const);
    return type === "all" ? all : type === "default" ? types : [type];
  };
  const asked = options.resourceTypes.length > 0 ? options.resourceTypes.flatMap(expand) : types;
  const excluded = options.excludeResourceTypes.flatMap(expand);
  return new Set(asked.filter((type) => all.includes(type) && !excluded.includes(type)));
}

/** The unique ids that the options select. A selector that cannot be read throws; one that matches nothing warns. */
export function selectNodes(request: SelectionRequest): Set<string> {
  const { project, options, emit } = request;
  const types = wantedTypes(request);
  const scope: Scope = { ...request, graph: graphOf(project.nodes), within: [], known: new Map() };
  const { chosen } = find(specOf(options, project.selectors, emit), scope);
  const selected = new Set<string>();
  for (const [id, node] of project.nodes) if (chosen.has(id) && types.has(node.resource_type)) selected.add(id);
  return selected;
}

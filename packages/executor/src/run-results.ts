// The outcome of every node so far, and what each outcome means for the nodes below it.
import {
  hasFailed,
  isCheck,
  isEphemeral,
  type Node,
  type NodeResult,
  type ResultEntry,
  relationOf,
  resultOf,
  storesFailures,
  UNCHANGED,
  WITHHELD,
} from "@whorl/core";
import type { Survey, SurveyedCheck } from "@whorl/survey";
import { withCosts } from "./lifecycle/spending.ts";
import { timesOf } from "./lifecycle/timing.ts";
import type { Request } from "./request.ts";
import type { Layout } from "./schedule/layout.ts";
import type { Unit } from "./schedule/unit-graph.ts";

/** A numbered line of the report. */
interface Line {
  readonly node: Node;
  readonly checks: Node[];
  /** A latest version's pointer, which has no line of its own. */
  readonly pointer?: Node;
}

/** As in dbt, a model fails if its pointer cannot be made. One that was cancelled first is left for a retry. */
function withPointer(model: NodeResult, pointer: NodeResult | undefined, wasCancelled: boolean): NodeResult {
  if (!pointer || model.status !== "success" || pointer.code === UNCHANGED) return model;
  const executed = [...(model.executed ?? []), ...(pointer.executed ?? [])];
  if (pointer.status === "success") {
    if (model.code !== UNCHANGED) return { ...model, executed };
    return { ...model, executed, code: "OK", message: "OK", note: "only its latest version pointer" };
  }
  if (pointer.status === "skipped")
    return wasCancelled
      ? {
          ...model,
          status: "skipped",
          code: undefined,
          message: "Cancelled before its latest version pointer was made",
        }
      : model;
  const message = `Its latest version pointer was not made: ${pointer.failure?.message ?? pointer.message}`;
  const failure = pointer.failure && { ...pointer.failure, message };
  return { ...model, executed, status: "error", code: pointer.code, message, failure };
}

export class RunResults {
  /** In the order that they were announced. */
  readonly all: NodeResult[] = [];
  /** What checks gave, for the fingerprint table. */
  readonly outcomes: { readonly check: SurveyedCheck<Node>; readonly passed: boolean }[] = [];
  /** Whether `--fail-fast`, rather than the user, stopped the build. */
  failedFast = false;
  /** The nodes that have failed by a fault of their own, in order. */
  readonly failures: Node[] = [];
  #skipsTheRest = false;
  /** Those that are still to be announced. */
  readonly #lines = new Map<Unit, Line[]>();
  readonly #settled = new Map<string, NodeResult | undefined>();
  /** The nodes that do not hold what this build meant them to, and those whose descendants must not run. */
  readonly #broken = new Set<string>();
  readonly #blocking = new Set<string>();

  constructor(
    private readonly request: Request,
    layout: Layout,
    private readonly survey: Survey,
  ) {
    for (const unit of layout.graph.units) this.#lines.set(unit, this.#linesOf(unit, layout));
  }

  /** Whether the node gets a result. As in dbt, a source that is not loaded and an ephemeral model get none. */
  reports(node: Node): boolean {
    if (!this.request.selected.has(node.unique_id) || isEphemeral(node)) return false;
    return node.resource_type !== "source" || Boolean(node.config.load);
  }

  #linesOf({ members, audits }: Unit, { unitTests }: Layout): Line[] {
    const lines = new Map<string, Line>();
    const put = (check: Node, under: readonly string[]): void => {
      const line = under.map((id) => lines.get(id)).find(Boolean);
      if (line) line.checks.push(check);
      else lines.set(check.unique_id, { node: check, checks: [] });
    };
    for (const node of members) {
      const pointed = lines.get(node.whorl.pointsAt ?? "");
      if (pointed) lines.set(pointed.node.unique_id, { ...pointed, pointer: node });
      else if (this.reports(node)) lines.set(node.unique_id, { node, checks: [] });
      for (const test of unitTests.get(node.unique_id) ?? []) put(test, [node.unique_id]);
    }
    for (const { node, gates } of audits) put(node, gates);
    return [...lines.values()];
  }

  get lineCount(): number {
    return [...this.#lines.values()].reduce((sum, lines) => sum + lines.length, 0);
  }

  isSettled(id: string): boolean {
    return this.#settled.has(id);
  }

  isBroken(id: string): boolean {
    return this.#broken.has(id);
  }

  isBlocked(node: Node): boolean {
    const stopped = isCheck(node) || node.whorl.pointsAt ? this.#broken : this.#blocking;
    return node.depends_on.nodes.some((id) => stopped.has(id));
  }

  /** Whether it must not start. */
  isStopped(node: Node): boolean {
    return this.#skipsTheRest || this.request.signal.aborted || this.isBlocked(node);
  }

  skipTheRest(): void {
    this.#skipsTheRest = true;
  }

  /** Settles those that are not settled yet as skipped. */
  skip(nodes: readonly Node[], worker: number): void {
    for (const node of nodes) if (!this.isSettled(node.unique_id)) this.settle({ node, status: "skipped" }, worker);
  }

  block(id: string): void {
    this.#blocking.add(id);
  }

  settle(entry: ResultEntry, worker: number): void {
    const { node, status, code } = entry;
    const id = node.unique_id;
    const result = resultOf({ ...entry, ...timesOf(this.request.engine, node), node: this.#asRun(node) }, worker);
    this.#settled.set(id, this.reports(node) ? result : undefined);
    if (status === "error" || status === "skipped") {
      this.#broken.add(id);
      if (status === "skipped" || code === WITHHELD || node.config.on_error !== "continue") this.#blocking.add(id);
    }
    if (hasFailed(result)) this.noteFailure(code === WITHHELD ? undefined : node);
  }

  /** An audit has a relation only if it stores its failures, which `--store-failures` decides after the parse. */
  #asRun(node: Node): Node {
    const { invocation, engine } = this.request;
    if (node.resource_type !== "test" || node.relation_name || !storesFailures(node, invocation)) return node;
    return { ...node, relation_name: engine.dialect.name(relationOf(node)) };
  }

  noteFailure(cause: Node | undefined): void {
    if (cause) this.failures.push(cause);
    if (!this.request.invocation.failFast || this.request.signal.aborted) return;
    this.failedFast = true;
    this.request.abort();
  }

  /** It is kept until the build ends, so what else an audit's survey holds is left out. */
  remember({ node, definition, version, action, read }: SurveyedCheck<Node>, passed: boolean): void {
    this.outcomes.push({ check: { node, definition, version, action, read }, passed });
  }

  /** Announces a result, with the checks that belong under it. */
  announce(given: NodeResult, givenChecks: readonly NodeResult[] = []): void {
    const priced = (each: NodeResult): NodeResult => withCosts(this.request.engine, this.survey, each);
    const [result, checks] = [priced(given), givenChecks.map(priced)];
    const isUnitTest = ({ node }: NodeResult): boolean => node.resource_type === "unit_test";
    this.all.push(...checks.filter(isUnitTest), result, ...checks.filter((check) => !isUnitTest(check)));
    this.request.emit({ kind: "finished", result, checks });
  }

  /** Announces each of the unit's nodes that is settled, once the checks under it are. */
  announceSettled(unit: Unit): void {
    const resultsOf = (node: Node): NodeResult | [] => this.#settled.get(node.unique_id) ?? [];
    const isOpen = ({ node, checks, pointer = node }: Line): boolean =>
      [node, pointer, ...checks].some((each) => !this.isSettled(each.unique_id));
    const lines = this.#lines.get(unit) ?? [];
    for (const { node, checks, pointer } of lines.filter((line) => !isOpen(line))) {
      const result = this.#settled.get(node.unique_id);
      const ofPointer = pointer && this.#settled.get(pointer.unique_id);
      if (result) this.announce(withPointer(result, ofPointer, this.request.signal.aborted), checks.flatMap(resultsOf));
    }
    this.#lines.set(unit, lines.filter(isOpen));
  }
}

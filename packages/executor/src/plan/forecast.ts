// What a build would decide for each node, found by the build's own survey and without writing.
import {
  type DataNode,
  type Failure,
  isEphemeral,
  isScript,
  type Node,
  relationOf,
  type Verdict,
  WhorlError,
} from "@whorl/core";
import { type Asker, isBuilt, type Survey, type Surveyed, surveyAudit, surveyUnitTest } from "@whorl/survey";
import { failureOf } from "../lifecycle/failure.ts";
import type { Request } from "../request.ts";
import { decideScript } from "../scripts/run-script.ts";

export interface Foreseen {
  readonly node: Node;
  readonly verdict: Verdict;
  /** The nodes that a `maybe` depends on. */
  readonly awaited: readonly string[];
  readonly surveyed?: Surveyed;
  /** A check's query. */
  readonly sql?: string;
  /** Why it would fail before it ran. */
  readonly failure?: Failure;
}

export class Forecast {
  readonly all = new Map<string, Foreseen>();
  readonly #request: Request;
  readonly #survey: Survey;
  readonly #asker: Asker;

  constructor(request: Request, survey: Survey, asker: Asker) {
    this.#request = request;
    this.#survey = survey;
    this.#asker = asker;
  }

  /** `nodes` come parents first. A node that would not be skipped stays pending in the survey's directory. */
  async run(nodes: readonly Node[]): Promise<void> {
    const { relationIndex } = this.#survey;
    const built = nodes.filter(isBuilt);
    for (const node of built) relationIndex.expect(node.unique_id);
    // A table that is named without `ref` may come later in the order, so its readers are asked again once it is known to be skipped.
    for (let open = built; open.length > 0; ) {
      for (const node of open) {
        const foreseen = await this.#guarded(node, () => this.#built(node));
        if (foreseen.verdict.action === "skip") relationIndex.finish(node.unique_id);
      }
      open = built.filter(({ unique_id: id }) =>
        this.all.get(id)?.awaited.some((other) => !relationIndex.isPending(other)),
      );
    }
    for (const node of nodes) if (!isBuilt(node)) await this.#guarded(node, () => this.#other(node));
  }

  /** The parents that would or may be built, through ephemeral ones. */
  #pendingParents(node: Node): string[] {
    return node.depends_on.nodes.flatMap((id) => {
      const parent = this.#request.project.nodes.get(id);
      if (parent && isEphemeral(parent)) return this.#pendingParents(parent);
      return this.#survey.relationIndex.isPending(id) ? [id] : [];
    });
  }

  async #guarded(node: Node, foresee: () => Promise<Omit<Foreseen, "node">>): Promise<Foreseen> {
    const foreseen = { node, ...(await foresee().catch((error: unknown) => this.#unrendered(node, error))) };
    this.all.set(node.unique_id, foreseen);
    return foreseen;
  }

  /** A template that asks about a parent which is not built yet may raise an error of its own. */
  async #queries(node: Node): Promise<boolean> {
    if (node.resource_type !== "model" && node.resource_type !== "snapshot" && node.resource_type !== "test")
      return false;
    const error: unknown = await this.#request.renderer
      .render(node, { silent: true })
      .catch((thrown: unknown) => thrown);
    return error instanceof WhorlError && error.code === "DRY_QUERY";
  }

  async #unrendered(node: Node, error: unknown): Promise<Omit<Foreseen, "node">> {
    const failure = await failureOf(this.#request, node, "render", error);
    const code = error instanceof WhorlError ? error.code : "";
    const builds = (reason: string): Omit<Foreseen, "node"> => ({
      verdict: { action: "build", reasons: [reason] },
      awaited: [],
    });
    if (code === "WOULD_WRITE") return builds(failure.message);
    const awaited = [...new Set(this.#pendingParents(node))];
    if (awaited.length === 0 || (code !== "SQL_FAILED" && !(await this.#queries(node))))
      return { ...builds(failure.message), failure };
    const parents = awaited.map(this.#survey.relationIndex.label).join(" and ");
    if (isBuilt(node) && !this.#survey.state.entry(relationOf(node))) return builds("new");
    return {
      verdict: { action: "maybe", reasons: [`is decided after ${parents}, which its template queries`] },
      awaited,
    };
  }

  async #built(node: DataNode): Promise<Omit<Foreseen, "node">> {
    const surveyed = await this.#survey.node(node, this.#asker);
    const { verdict, inputs, rendered } = surveyed;
    // What a template asks of the warehouse may be other than what its SQL reads.
    const asked = verdict.action === "skip" && rendered?.reads.queried ? this.#pendingParents(node) : [];
    if (asked.length === 0) return { surveyed, verdict, awaited: inputs.awaited };
    const reasons = [`builds if ${asked.map(this.#survey.relationIndex.label).join(" or ")} changes`];
    return { surveyed, verdict: { ...verdict, action: "maybe", reasons }, awaited: asked };
  }

  async #other(node: Node): Promise<Omit<Foreseen, "node">> {
    if (isScript(node)) return decideScript(this.#request, this.#survey, node, this.#asker);
    if (node.resource_type === "unit_test") return surveyUnitTest(this.#survey, node, this.#asker);
    if (node.resource_type !== "test")
      return { verdict: { action: "skip", reasons: ["nothing to build"] }, awaited: [] };
    const { verdict, awaited, rendered } = await surveyAudit(this.#survey, node, this.#asker);
    const written = node.depends_on.nodes.find(
      (id) => this.all.get(id)?.verdict.action === "build" && this.#survey.relationIndex.isPending(id),
    );
    if (written === undefined) return { verdict, awaited, sql: rendered.sql };
    return {
      verdict: { ...verdict, action: "build", reasons: [`${this.#survey.relationIndex.label(written)} is built`] },
      awaited,
      sql: rendered.sql,
    };
  }
}

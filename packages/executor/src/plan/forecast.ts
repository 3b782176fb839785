// What a build would decide for each node, found by the build's own survey and without writing.
import { type Action, type DataNode, type Failure, isScript, type Node, relationOf, WhorlError } from "@whorl/core";
import { decideUnrendered, NOTHING_TO_BUILD } from "@whorl/planner";
import { isBuilt, type Survey, type Surveyed, type SurveyOptions, surveyAudit, surveyUnitTest } from "@whorl/survey";
import { failureOf } from "../failure.ts";
import type { Request } from "../request.ts";
import { decideScript } from "../run-script.ts";

export interface Foreseen {
  readonly node: Node;
  readonly action: Action;
  readonly surveyed?: Surveyed;
  /** A check's query. */
  readonly sql?: string;
  /** Why it would fail before it ran. */
  readonly failure?: Failure;
}

/** The ids of the nodes, still to be built, that it reads. A node that is built in any case has them too. */
export function awaitedBy({ action, surveyed }: Foreseen): readonly string[] {
  return action.kind === "wait" ? action.awaited : (surveyed?.inputs.awaited ?? []);
}

export class Forecast {
  readonly all = new Map<string, Foreseen>();
  readonly #request: Request;
  readonly #survey: Survey;
  readonly #asker: SurveyOptions;
  readonly #toBeWritten = new Set<string>();

  constructor(request: Request, survey: Survey, asker: SurveyOptions) {
    this.#request = request;
    this.#survey = survey;
    this.#asker = { ...asker, toBeWritten: this.#toBeWritten };
  }

  /** `nodes` come parents first. A node that would not be skipped stays pending in the survey's relation index. */
  async run(nodes: readonly Node[]): Promise<void> {
    const { relationIndex } = this.#survey;
    const built = nodes.filter(isBuilt);
    for (const node of built) relationIndex.expect(node.unique_id);
    const isOutdated = ({ unique_id: id }: DataNode): boolean => {
      const foreseen = this.all.get(id);
      return !foreseen || awaitedBy(foreseen).some((other) => !relationIndex.isPending(other));
    };
    // A table that is named without `ref` may come later in the order, so its readers are asked again once it is known to be skipped.
    for (let open = built; open.length > 0; open = built.filter(isOutdated)) {
      for (const node of open) if ((await this.#foresee(node)).kind === "skip") relationIndex.finish(node.unique_id);
    }
    for (const { unique_id: id } of built) if (this.all.get(id)?.action.kind === "build") this.#toBeWritten.add(id);
    for (const node of nodes) if (!isBuilt(node)) await this.#foresee(node);
  }

  async #foresee(node: Node): Promise<Action> {
    const foreseen = await this.#surveyed(node).catch((error: unknown) => this.#unrendered(node, error));
    this.all.set(node.unique_id, foreseen);
    return foreseen.action;
  }

  async #surveyed(node: Node): Promise<Foreseen> {
    const [survey, asker] = [this.#survey, this.#asker];
    if (isScript(node)) return decideScript(this.#request, survey, node, asker);
    if (node.resource_type === "unit_test") return surveyUnitTest(survey, node, asker);
    if (node.resource_type === "test") {
      const { action, rendered } = await surveyAudit(survey, node, asker);
      return { node, action, sql: rendered.sql };
    }
    if (!isBuilt(node)) return { node, action: NOTHING_TO_BUILD };
    const surveyed = await survey.node(node, asker);
    return { node, action: surveyed.action, surveyed };
  }

  /** Whether the node's template asks the warehouse anything. */
  async #queries(node: Node): Promise<boolean> {
    if (node.resource_type !== "model" && node.resource_type !== "snapshot" && node.resource_type !== "test")
      return false;
    const error: unknown = await this.#request.renderer
      .render(node, { silent: true })
      .catch((thrown: unknown) => thrown);
    return error instanceof WhorlError && error.code === "DRY_QUERY";
  }

  async #unrendered(node: Node, error: unknown): Promise<Foreseen> {
    const { relationIndex, state } = this.#survey;
    const failure = await failureOf(this.#request, node, "render", error);
    const code = error instanceof WhorlError ? error.code : "";
    const action = decideUnrendered({
      message: failure.message,
      cause:
        code === "WOULD_WRITE" ? "write" : code === "SQL_FAILED" || (await this.#queries(node)) ? "query" : "other",
      pendingParents: relationIndex.pendingParents(node),
      isNew: isBuilt(node) && !state.entry(relationOf(node)),
      label: relationIndex.label,
    });
    return { node, action, failure: action.reasons[0]?.kind === "render failed" ? failure : undefined };
  }
}

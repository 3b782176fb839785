// Gathers a node's facts from the project and the warehouse, and asks the planner.
import { canonicalJson, type DataNode, type Invocation, relationOf, type Unknown } from "@whorl/core";
import {
  decideNode,
  type Footprint,
  hasCursor,
  isBackfill,
  isIncremental,
  keepsHistory,
  type NodeFacts,
  withoutFlags,
} from "@whorl/planner";
import type { StateCache, StateReader } from "@whorl/state";
import type { Ambient, ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { ANY_BATCH, surveyWindows } from "./cursor/plan.ts";
import { type DefinedNode, define, withoutTrustedReads } from "./define.ts";
import { grantsAndCommentsHash } from "./grants-and-comments.ts";
import { RelationIndex } from "./relation-index.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import type { Surveyed } from "./surveyed.ts";
import { type Reader, Versions } from "./versions.ts";

/** A survey sees only the reading half of its `state`. The caller, which may write, gets the whole of it back. */
export class Survey<State extends StateReader = StateCache> implements SurveyScope {
  readonly context: SurveyContext;
  readonly state: State;
  readonly relationIndex: RelationIndex;
  readonly versions: Versions;
  readonly ambient: Ambient;
  readonly settings: string;
  #outsideWrites: string | undefined;

  private constructor(context: SurveyContext, state: State, ambient: Ambient, preamble: readonly string[]) {
    this.context = context;
    this.state = state;
    this.ambient = ambient;
    this.settings = context.hash(canonicalJson([ambient.settings, preamble]));
    this.relationIndex = new RelationIndex(context);
    this.versions = new Versions(context, state, this.relationIndex, ambient);
  }

  /** `preamble` holds the settings that `on-run-start` made, which every session runs first. */
  static async open<State extends StateReader>(
    context: SurveyContext,
    state: State,
    session: ReadSession,
    preamble: readonly string[] = [],
  ): Promise<Survey<State>> {
    const survey = new Survey(context, state, await session.ambient(), preamble);
    survey.#outsideWrites = await session.outsideWrites();
    await state.load(session, survey.relationIndex.schemas);
    return survey;
  }

  #invocationFor({ unselected }: SurveyOptions): Invocation {
    return unselected ? withoutFlags(this.context.invocation) : this.context.invocation;
  }

  /** Renders the node as the next build would, and looks at none of its inputs. */
  async define(node: DataNode, options: SurveyOptions): Promise<DefinedNode> {
    const { context, state } = this;
    const { session, warehouse, overrides } = options;
    const invocation = this.#invocationFor(options);
    const relation = relationOf(node);
    if (!state.knows(relation)) await state.load(session, [relation]);
    const relationStatus = await state.relationStatus(session, relation);
    const found = { relationStatus, existing: state.entry(relation), record: state.record(relation) };
    const incremental = isIncremental(node, invocation, found);
    const rendering = {
      warehouse,
      overrides,
      incremental: incremental && node.resource_type === "model",
      empty: invocation.empty,
      silent: options.unselected,
      window: hasCursor(node) ? ANY_BATCH : undefined,
    };
    const defined = await define(this, session, node, rendering);
    const grantsHash = grantsAndCommentsHash(node, context.hash);
    return { ...defined, ...found, node, relation, incremental, options: rendering, grantsHash };
  }

  async node(node: DataNode, options: SurveyOptions): Promise<Surveyed> {
    const { renderer, engine } = this.context;
    const defined = await this.define(node, options);
    const { epoch } = this.versions;
    const surveyed = { ...defined, ...(await this.#inputs(defined, options)), epoch };
    const invocation = this.#invocationFor(options);
    const reads = defined.rendered?.reads;
    const facts: NodeFacts = {
      ...surveyed,
      invocation,
      volatile: reads?.volatile,
      queriedParents: options.toBeWritten && reads?.queried ? this.relationIndex.pendingParents(node) : [],
      isBackfill: isBackfill(node, invocation),
      isCustom: renderer.customMaterialization(node) !== undefined,
      hasOnTableExists: engine.dialect.traits.hasOnTableExists,
      tableName: engine.dialect.name(defined.relation),
      label: this.relationIndex.label,
    };
    const action = decideNode(facts);
    const isDue = action.kind === "build" || surveyed.inputs.awaited.length > 0;
    if (!isDue || !hasCursor(node) || options.unselected) return { ...surveyed, action };
    const { windows, ...planned } = await surveyWindows(this, defined, options, surveyed.inputs.awaited.length > 0);
    return { ...surveyed, ...planned, action: decideNode({ ...facts, ...planned, windows }) };
  }

  async #inputs(defined: DefinedNode, reader: Reader): Promise<Pick<Surveyed, "inputs" | "readsItself">> {
    const { node, footprint, hooks, refs } = defined;
    const asNode = { session: reader.session, drafted: reader.drafted, self: node.unique_id };
    const ofHook = (each: Footprint): Footprint => withoutTrustedReads(this.context, node, each, refs);
    const before = [...(footprint ? [footprint] : []), ...hooks.before.map(ofHook)];
    const hasPostHooks = hooks.after.length > 0;
    // A post-hook may read the node's own new rows, so only what runs before the write counts as reading itself.
    const first = await this.versions.gather(asNode, before, hasPostHooks ? [] : refs);
    const all = hasPostHooks
      ? await this.versions.gather(asNode, [...before, ...hooks.after.map(ofHook)], refs)
      : first;
    const own: Unknown[] = first.readsSelf && !keepsHistory(node) ? [{ kind: "reads own relation" }] : [];
    return {
      inputs: { ...all, unknowns: [...defined.unknowns, ...own, ...all.unknowns] },
      readsItself: first.readsSelf,
    };
  }

  /** Those of these nodes whose inputs, which have now been read, are no longer as they were surveyed. */
  async withChangedInputs(nodes: readonly Surveyed[], reader: Reader): Promise<Surveyed[]> {
    const { session } = reader;
    const token = await session.outsideWrites();
    if (token === undefined) {
      const leaves = [...new Set(nodes.flatMap(({ inputs }) => inputs.leaves))];
      // What has no record is measured again, so its state has nothing to add.
      const recorded = leaves.filter((leaf) => this.state.record(leaf));
      await this.state.refresh(session, recorded);
      this.versions.forget(leaves);
      if (nodes.length > 1)
        await this.versions.measureTogether(
          session,
          leaves.filter((leaf) => !this.state.record(leaf)),
        );
    } else if (token !== this.#outsideWrites) {
      this.#outsideWrites = token;
      this.versions.forget();
    }
    const changed: Surveyed[] = [];
    for (const surveyed of nodes) {
      const now = surveyed.epoch === this.versions.epoch ? surveyed : await this.#inputs(surveyed, reader);
      if (now !== surveyed && canonicalJson(now.inputs.versions) !== canonicalJson(surveyed.inputs.versions))
        changed.push(surveyed);
    }
    return changed;
  }
}

// Gathers a node's facts from the project and the warehouse, and asks the planner.
import { canonicalJson, type DataNode, hooksOf, type Unknown, unlessRefused } from "@whorl/core";
import { decideNode, type Footprint, hasCursor, keepsHistory, windowsReason } from "@whorl/planner";
import type { StateCache, StateReader } from "@whorl/state";
import type { Ambient, ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { surveyWindows } from "./cursor/plan.ts";
import { declaredTypes } from "./declared-types.ts";
import { type DefinedNode, define, lookUp } from "./define.ts";
import { Drift } from "./drift.ts";
import { listFiles } from "./file-versions.ts";
import { type HookWrite, inspectHooks } from "./hooks.ts";
import { RelationIndex } from "./relation-index.ts";
import { OrderReaders } from "./row-order.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import type { Surveyed } from "./surveyed.ts";
import { withoutTrustedReads } from "./trusted-reads.ts";
import { type Reader, Versions } from "./versions.ts";

/** A survey sees only the reading half of its `state`. The caller, which may write, gets the whole of it back. */
export class Survey<State extends StateReader = StateCache> implements SurveyScope {
  readonly relationIndex: RelationIndex;
  readonly versions: Versions;
  readonly settingsHash: string;
  readonly #orderReaders = new OrderReaders(this);
  readonly #drift = new Drift(this);
  #outsideWrites: string | undefined;

  private constructor(
    readonly context: SurveyContext,
    readonly state: State,
    readonly ambient: Ambient,
    preamble: readonly string[],
  ) {
    this.settingsHash = context.hash(canonicalJson([ambient.settings, preamble]));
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
    survey.versions.objects.noteRecords();
    return survey;
  }

  /** Renders the node as the next build would, and looks at none of its inputs. */
  define(node: DataNode, options: SurveyOptions): Promise<DefinedNode> {
    return define(this, node, options);
  }

  /** What the node's hooks may write. It takes no render of the node itself, so its parents need not be built. */
  async hookWrites(node: DataNode, options: SurveyOptions): Promise<readonly HookWrite[]> {
    if (hooksOf(node).length === 0) return [];
    const { options: rendering } = await lookUp(this, node, options);
    return (await inspectHooks(this, options.session, node, undefined, rendering)).writes;
  }

  async node(node: DataNode, options: SurveyOptions): Promise<Surveyed> {
    const defined = await define(this, node, options);
    const { epoch } = this.versions;
    const facts = await this.#withDoubtsSettled(
      { ...defined, ...(await this.#inputs(defined, options)), epoch },
      options,
    );
    const action = decideNode(facts);
    if (action.kind === "skip" && !options.unselected && (await this.#drift.affects(options.session, node))) {
      const drifted = { ...facts, hasDrifted: true };
      return { ...drifted, action: decideNode(drifted) };
    }
    const isAhead = facts.inputs.awaited.length > 0;
    if (!hasCursor(node) || options.unselected || (action.kind !== "build" && !isAhead)) return { ...facts, action };
    const planning = surveyWindows(this, defined, options);
    // An input that is still to be built may not be there to ask.
    const windows = await (isAhead ? unlessRefused(planning) : planning);
    const planned = { ...facts, ...windows };
    return { ...planned, action: decideNode(planned, windowsReason(facts, windows?.cursor)) };
  }

  /** Adds the two facts that cost a scan or many renders, where they can change what happens to the node. */
  async #withDoubtsSettled(given: Omit<Surveyed, "action">, { session }: Reader): Promise<Omit<Surveyed, "action">> {
    const { node, relation, record, inputs, footprint, invocation } = given;
    const [reason] = decideNode(given).reasons;
    const maySkip = reason?.kind === "unchanged" || reason?.kind === "unverified";
    const mayBeReordered = node.config.materialized !== "view" && !footprint?.sorts && inputs.awaited.length === 0;
    // An atomic build may use rows that an earlier one has staged.
    const mayKeepRows = invocation.atomic || (maySkip && inputs.order !== record?.inputOrder);
    const passesOrderOn = mayBeReordered && mayKeepRows && (await this.#orderReaders.existFor(node));
    if (reason?.kind !== "unverified") return { ...given, passesOrderOn };
    return { ...given, passesOrderOn, relationStatus: await this.state.relationStatus(session, relation) };
  }

  async #inputs(defined: DefinedNode, reader: Reader): Promise<Pick<Surveyed, "inputs" | "readsItself">> {
    const { node, footprint, hooks, refs } = defined;
    const asNode = { session: reader.session, drafted: reader.drafted, staged: reader.staged, self: node.unique_id };
    const scoped = (each: Footprint): Footprint => (hooks.changesScope ? { ...each, hasOwnScope: true } : each);
    const ofHook = (each: Footprint): Footprint => scoped(withoutTrustedReads(this.context, node, each, refs));
    const ofNode = [...(footprint ? [footprint] : []), ...declaredTypes(this.context, node)];
    const before = [...ofNode.map(scoped), ...hooks.before.map(ofHook)];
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

  /** The same survey, with the versions that its inputs have now. It is for a view, which has read no rows. */
  async withInputsNow(surveyed: Surveyed, reader: Reader): Promise<Surveyed> {
    const { epoch } = this.versions;
    return { ...surveyed, ...(await this.#inputs(surveyed, reader)), epoch };
  }

  /**
   * For a node that was surveyed on staged inputs, once `reader` sees those under their own names: the same survey with
   * their final versions. Undefined if another input has changed since.
   */
  async withPublishedInputs(surveyed: Surveyed, asStaged: Reader, reader: Reader): Promise<Surveyed | undefined> {
    const published = await this.withInputsNow(surveyed, reader);
    const { inputs } = await this.#inputs(surveyed, asStaged);
    const isSame = canonicalJson(inputs.versions) === canonicalJson(surveyed.inputs.versions);
    return isSame ? published : undefined;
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
      const sources = leaves.filter((leaf) => !this.state.record(leaf));
      if (nodes.length > 1) await this.versions.sources.measureTogether(session, sources);
    } else if (token !== this.#outsideWrites) {
      this.#outsideWrites = token;
      this.versions.forget();
    }
    const changed: Surveyed[] = [];
    for (const surveyed of nodes) {
      const { inputs } = surveyed.epoch === this.versions.epoch ? surveyed : await this.#inputs(surveyed, reader);
      const differs = canonicalJson(inputs.versions) !== canonicalJson(surveyed.inputs.versions);
      if (differs || (await this.#wereFilesWritten(surveyed, session))) changed.push(surveyed);
    }
    return changed;
  }

  async #wereFilesWritten({ inputs }: Surveyed, session: ReadSession): Promise<boolean> {
    for (const { pattern, stamp } of inputs.files) {
      if ((await listFiles(this.context, session, pattern)).stamp === stamp) continue;
      this.versions.forget([]);
      return true;
    }
    return false;
  }
}

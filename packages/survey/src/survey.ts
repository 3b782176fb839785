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
import { measureAgain, type TablesRead } from "./measure-again.ts";
import { type WritesSince, writesSince } from "./observed.ts";
import type { Runnable } from "./reader-costs.ts";
import { RelationIndex } from "./relation-index.ts";
import { OrderReaders } from "./row-order.ts";
import type { SurveyOptions, SurveyScope } from "./scope.ts";
import type { Surveyed } from "./surveyed.ts";
import { withoutTrustedReads } from "./trusted-reads.ts";
import { type Reader, Versions } from "./versions.ts";

/** Undefined where it takes more than its query to tell what the node costs. */
function runnableOf({ node, rendered, hooks, isCustom }: DefinedNode): Runnable | undefined {
  const hooksRead = [...hooks.before, ...hooks.after].some(({ tables }) => tables.length > 0);
  if (!rendered || hooksRead || isCustom) return undefined;
  return { node, sql: node.config.materialized === "view" ? undefined : rendered.sql };
}

/** A survey sees only the reading half of its `state`. The caller, which may write, gets the whole of it back. */
export class Survey<State extends StateReader = StateCache> implements SurveyScope {
  readonly relationIndex: RelationIndex;
  readonly versions: Versions;
  readonly settingsHash: string;
  readonly #orderReaders = new OrderReaders(this);
  readonly #drift = new Drift(this);
  #outsideWrites: string | undefined;
  #batchScan: Promise<void> | undefined;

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
    if (this.relationIndex.isPending(node.unique_id)) await this.#scanTogether(options.session);
    const defined = await define(this, node, options);
    const facts = await this.#factsOf(defined, options);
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

  /**
   * A checksum that was taken for an earlier node is taken again for one that is about to read the rows. They may have changed
   * meanwhile, and if they change back before the check that follows the read, nothing else would show it.
   */
  async #factsOf(defined: DefinedNode, options: SurveyOptions): Promise<Omit<Surveyed, "action">> {
    const gather = async (): Promise<Omit<Surveyed, "action">> => {
      const { epoch } = this.versions;
      return this.#withDoubtsSettled({ ...defined, ...(await this.#inputs(defined, options)), epoch }, options);
    };
    const earlier = this.versions.sources.checksummed;
    const facts = await gather();
    const stale = facts.inputs.leaves.filter((leaf) => earlier.has(this.context.engine.dialect.key(leaf)));
    const mayRead = !options.unselected && !options.toBeWritten && defined.node.config.materialized !== "view";
    if (stale.length === 0 || !mayRead || decideNode(facts).kind !== "build") return facts;
    if ((await options.session.outsideWrites()) !== undefined) return facts;
    this.versions.forget(stale);
    return gather();
  }

  /** Before the first node is decided. A table that this fails for is scanned alone. */
  async #scanTogether(session: ReadSession): Promise<void> {
    const { renderer, invocation } = this.context;
    if (!session.observe || invocation.force) return;
    this.#batchScan ??= this.state
      .scanTogether(
        session,
        this.relationIndex.dueOwners().map((each) => renderer.resolve(each)),
      )
      .catch(() => {});
    await this.#batchScan;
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
    const { session, drafted, staged } = reader;
    const asNode = { session, drafted, staged, self: node.unique_id, runnable: runnableOf(defined) };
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

  /**
   * Forgets what is known of the tables if another program has written since the last call. Gives a token that stays the same
   * until one does, or undefined where the engine cannot tell.
   */
  async noticeOutsideWrites(session: ReadSession): Promise<string | undefined> {
    const token = await session.outsideWrites();
    if (token === undefined || token === this.#outsideWrites) return token;
    this.#outsideWrites = token;
    this.versions.forget();
    this.state.forgetStatuses();
    return token;
  }

  /** For each of these nodes, whose inputs have now been read: whether those were still as they were surveyed. */
  async writesToInputs(nodes: readonly Surveyed[], reader: Reader): Promise<WritesSince[]> {
    const found = await this.writesTo(
      nodes.map(({ inputs, epoch }) => ({ ...inputs, epoch })),
      reader.session,
    );
    for (const [at, surveyed] of nodes.entries()) {
      if (found[at]?.wereWritten) continue;
      const { inputs } = surveyed.epoch === this.versions.epoch ? surveyed : await this.#inputs(surveyed, reader);
      const differs = canonicalJson(inputs.versions) !== canonicalJson(surveyed.inputs.versions);
      if (differs || (await this.#wereFilesWritten(surveyed, reader.session))) found[at] = { wereWritten: true };
    }
    return found;
  }

  /** For each of these readers, whether its tables have been written since their versions were taken. */
  async writesTo(readers: readonly TablesRead[], session: ReadSession): Promise<WritesSince[]> {
    const isQuiet = (await this.noticeOutsideWrites(session)) !== undefined;
    const replaced = isQuiet ? [] : await measureAgain(this, session, readers);
    const found = await writesSince(
      session,
      readers.map(({ observed }) => observed ?? []),
    );
    return readers.map(({ leaves, epoch }, at) => {
      const wereWritten =
        this.versions.sources.wereWrittenSince(epoch, leaves) || leaves.some((leaf) => replaced.includes(leaf));
      return wereWritten ? { wereWritten } : (found[at] ?? { wereWritten });
    });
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

// Gathers a node's facts from the project and the warehouse, and asks the planner.
import {
  canonicalJson,
  type DataNode,
  type Invocation,
  type QueryPort,
  type RefOverride,
  type Relation,
  type RenderOptions,
  relationOf,
  type Verdict,
} from "@whorl/core";
import {
  type BuildRecord,
  decide,
  forcedBy,
  hasCursor,
  isFullRefresh,
  keepsHistory,
  type RelationStatus,
} from "@whorl/planner";
import { StateCache } from "@whorl/state";
import type { Ambient, CatalogEntry, Session } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { ANY_BATCH, type CursorPlan, withWindows } from "./cursor/plan.ts";
import { type Defined, define, type Surroundings, vouched } from "./define.ts";
import { grantsAndCommentsHash } from "./grants-and-comments.ts";
import { RelationIndex } from "./relation-index.ts";
import { type Gathered, type Reader, Versions } from "./versions.ts";

export interface Asker extends Reader {
  /** What templates query through. */
  readonly warehouse: QueryPort;
  /** For a node or check that is to read staged rows. */
  readonly overrides?: ReadonlyMap<string, RefOverride>;
  /** For a node that is not selected: it is judged as a build without flags would judge it, and its logs are dropped. */
  readonly aside?: boolean;
}

/** A node, ready to be written or skipped. */
export interface Surveyed extends Defined {
  readonly node: DataNode;
  readonly relation: Relation;
  readonly verdict: Verdict;
  readonly existing: CatalogEntry | undefined;
  readonly relationStatus: RelationStatus;
  /** The latest record, which speaks for the relation only as far as `relationStatus` says. */
  readonly record: BuildRecord | undefined;
  /** Whether the write changes a table that keeps its history, rather than replacing it. */
  readonly incremental: boolean;
  /** What it was rendered with. */
  readonly options: RenderOptions;
  readonly inputs: Gathered;
  /** Whether its query reads its own relation, directly or through a view. */
  readonly readsItself: boolean;
  readonly dressing: string | undefined;
  readonly epoch: number;
  /** For a cursor model that is to be built, once its inputs are. */
  readonly cursor?: CursorPlan;
}

const NO_FLAGS: Partial<Invocation> = {
  ...{ force: false, fullRefresh: false, empty: false, reload: false },
  ...{ startCursorTs: undefined, endCursorTs: undefined, startCursorInt: undefined, endCursorInt: undefined },
  ...{ eventTimeStart: undefined, eventTimeEnd: undefined },
};

export class Survey {
  readonly context: SurveyContext;
  readonly state: StateCache;
  readonly relationIndex: RelationIndex;
  readonly versions: Versions;
  readonly ambient: Ambient;
  readonly settings: string;
  #outsideWrites: string | undefined;

  private constructor(
    context: SurveyContext,
    ambient: Ambient,
    preamble: readonly string[],
    outsideWrites: string | undefined,
  ) {
    this.context = context;
    this.ambient = ambient;
    this.settings = context.hash(canonicalJson([ambient.settings, preamble]));
    this.state = new StateCache(context);
    this.relationIndex = new RelationIndex(context);
    this.versions = new Versions(context, this.state, this.relationIndex, ambient);
    this.#outsideWrites = outsideWrites;
  }

  /** `preamble` holds the settings that `on-run-start` made, which every session runs first. */
  static async open(context: SurveyContext, session: Session, preamble: readonly string[] = []): Promise<Survey> {
    const survey = new Survey(context, await session.ambient(), preamble, await session.outsideWrites());
    await survey.state.load(session, survey.relationIndex.schemas);
    return survey;
  }

  invocationFor({ aside }: Asker): Invocation {
    const { invocation } = this.context;
    return aside ? { ...invocation, ...NO_FLAGS } : invocation;
  }

  /** Renders the node as the next build would, and looks at none of its inputs. */
  async define(node: DataNode, asker: Asker): Promise<Omit<Surveyed, "verdict" | "inputs" | "readsItself" | "epoch">> {
    const { context, state } = this;
    const { session, warehouse, overrides } = asker;
    const relation = relationOf(node);
    if (!state.knows(relation)) await state.load(session, [relation]);
    const relationStatus = await state.relationStatus(session, relation);
    const [existing, record] = [state.entry(relation), state.record(relation)];
    // A table that only `--empty` has built holds no history, and `max(cursor)` of it would load nothing.
    const hollow = record?.emptied === true && relationStatus !== "altered";
    const incremental =
      keepsHistory(node) && existing?.kind === "table" && !hollow && !isFullRefresh(node, this.invocationFor(asker));
    const options: RenderOptions = {
      warehouse,
      overrides,
      incremental: incremental && node.resource_type === "model",
      empty: this.invocationFor(asker).empty,
      silent: asker.aside,
      window: hasCursor(node) ? ANY_BATCH : undefined,
    };
    const around: Surroundings = {
      settings: this.settings,
      names: (name, key) => {
        const [first] = session.candidates(name, this.ambient);
        return first !== undefined && context.engine.dialect.key(first) === key;
      },
    };
    const defined = await define(context, node, options, around);
    return {
      ...defined,
      node,
      relation,
      existing,
      relationStatus,
      record,
      incremental,
      options,
      dressing: grantsAndCommentsHash(node, context.hash),
    };
  }

  async node(node: DataNode, asker: Asker): Promise<Surveyed> {
    const defined = await this.define(node, asker);
    const { epoch } = this.versions;
    const { inputs, readsItself } = await this.#inputs(node, defined, asker);
    const verdict = decide({
      ...defined,
      inputs,
      forced: forcedBy(node, this.invocationFor(asker)),
      volatile: defined.rendered?.reads.volatile,
      label: this.relationIndex.label,
    });
    const surveyed = { ...defined, inputs, readsItself, verdict, epoch };
    return hasCursor(node) && !asker.aside ? withWindows(this, surveyed, asker) : surveyed;
  }

  async #inputs(node: DataNode, defined: Defined, asker: Reader): Promise<Pick<Surveyed, "inputs" | "readsItself">> {
    const { footprint, hooks, refs } = defined;
    const reader = { session: asker.session, drafted: asker.drafted, self: node.unique_id };
    const trusted = (list: Defined["hooks"]["before"]): Defined["hooks"]["before"] =>
      list.map((each) => vouched(this.context, node, each, refs));
    const before = [...(footprint ? [footprint] : []), ...trusted(hooks.before)];
    const first = await this.versions.gather(reader, before, hooks.after.length > 0 ? [] : refs);
    const all =
      hooks.after.length > 0 ? await this.versions.gather(reader, [...before, ...trusted(hooks.after)], refs) : first;
    const own = first.readsSelf && !keepsHistory(node) ? [{ cause: "reads its own relation" }] : [];
    return {
      inputs: { ...all, unknowns: [...defined.unknowns, ...own, ...all.unknowns] },
      readsItself: first.readsSelf,
    };
  }

  /** Whether the inputs are still as surveyed, now that they have been read. If not, nobody knows which rows were read. */
  async inputsHeld(surveyed: Surveyed, reader: Reader): Promise<boolean> {
    const { inputs } = surveyed;
    const token = await reader.session.outsideWrites();
    if (token === undefined) {
      await this.state.refresh(reader.session, inputs.leaves);
      this.versions.forget(inputs.leaves);
    } else if (token !== this.#outsideWrites) {
      this.#outsideWrites = token;
      this.versions.forget();
    }
    if (surveyed.epoch === this.versions.epoch) return true;
    const now = await this.#inputs(surveyed.node, surveyed, reader);
    return canonicalJson(now.inputs.versions) === canonicalJson(inputs.versions);
  }
}

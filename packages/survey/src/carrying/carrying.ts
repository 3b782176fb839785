// Which selected nodes start from a copy of another table's history: their former table's (`renamed_from`), or that of
// the target which is deferred to (`--clone-incrementals`).
import {
  type DataNode,
  formerNames,
  historyOf,
  labelOf,
  type Node,
  nodeFault,
  type Relation,
  relationOf,
  throwAll,
  WhorlError,
} from "@whorl/core";
import { hasCursor, hasRealRows, isIntact } from "@whorl/planner";
import type { ReadSession } from "@whorl/warehouse";
import { isTextEdited } from "../logic.ts";
import { missingGrants } from "../missing-grants.ts";
import { isBuilt } from "../relation-index.ts";
import type { SurveyScope } from "../scope.ts";
import { FormerTables, isSameName, type OtherTarget } from "./former-table.ts";

export interface Carry {
  readonly node: DataNode;
  readonly from: Relation;
  /** The name of the target that `from` belongs to, if that is another. */
  readonly target?: string;
}

function twoClaimants(node: DataNode, all: Iterable<Node>): WhorlError[] {
  const names = formerNames(node);
  if (names.length === 0) return [];
  return [...all].filter(isBuilt).flatMap((other) => {
    const shared = formerNames(other).find((name) => names.some((own) => isSameName(own, name)));
    if (other === node || shared === undefined || historyOf(other) === undefined) return [];
    const message = `${labelOf(node)} and ${labelOf(other)} are both renamed_from ${shared}`;
    return nodeFault(node, "AMBIGUOUS_RENAME", message, "Keep renamed_from on the one that is to have its history.");
  });
}

export class Carrying {
  #ownTables: FormerTables | undefined;

  /** `deferred` is the target that refs are deferred to. */
  constructor(
    private readonly scope: SurveyScope,
    private readonly session: ReadSession,
    private readonly deferred: OtherTarget | undefined,
  ) {}

  get #own(): FormerTables {
    const { project } = this.scope.context;
    if (this.#ownTables) return this.#ownTables;
    const built = [...project.nodes.values()].filter(isBuilt);
    const relations = new Map(built.map((node) => [node.unique_id, relationOf(node)]));
    this.#ownTables = new FormerTables(this.scope, this.session, { name: project.target.name, relations, project });
    return this.#ownTables;
  }

  /** It looks at no rows, unless they may be only a sample. */
  async #hasRows(relation: Relation): Promise<boolean> {
    const { state } = this.scope;
    await state.load(this.session, [relation]);
    const [existing, record] = [state.entry(relation), state.record(relation)];
    const relationStatus = record?.emptied ? await state.relationStatus(this.session, relation) : "recorded";
    return hasRealRows({ existing, record, relationStatus });
  }

  #warn(node: DataNode, table: Relation, why: string): void {
    const { emit, engine } = this.scope.context;
    const text = `${labelOf(node)} does not take the rows of ${engine.dialect.name(table)}, which ${why}.`;
    emit({ kind: "warning", name: "HistoryLeftBehind", text, place: node.whorl });
  }

  async #formerTable(node: DataNode, tables: FormerTables): Promise<Relation | undefined> {
    const found = await tables.find(node);
    if (!found?.refusal) return found?.table;
    return void this.#warn(node, found.table, found.refusal);
  }

  /**
   * For a renamed node that has a table already: its former one, if that has gone on from all that this one holds. That is so
   * after a deploy that was taken back before it published the node, and when a node gets an earlier name again.
   */
  async #laterTable(node: DataNode): Promise<Relation | undefined> {
    const { state, context, relationIndex } = this.scope;
    const { key, name } = context.engine.dialect;
    const relation = relationOf(node);
    const record = state.record(relation);
    const origin = record?.copiedFrom;
    if (origin?.stage === "copied") await state.load(this.session, [origin.table]);
    const beside = formerNames(node).map((identifier) => ({ ...relation, identifier }));
    for (const table of [...(origin ? [origin.table] : []), ...beside]) {
      const former = state.record(table);
      const isLeft = state.entry(table)?.kind === "table" && !former?.emptied && !relationIndex.owner(key(table));
      const isOrigin = origin !== undefined && key(origin.table) === key(table);
      const isTaken = isOrigin && origin.version === (former?.dataVersion ?? "");
      if (isTaken || !isLeft || this.#own.refusalFor(node, table)) continue;
      const back = former?.copiedFrom && key(former.copiedFrom.table) === key(relation) ? former.copiedFrom : undefined;
      const isAhead = (isOrigin && origin.stage === "copied") || (back && back.version === record?.dataVersion);
      if (isAhead && isIntact(await state.relationStatus(this.session, relation))) return table;
      // Its history has come from elsewhere: by a later name, or from another target.
      if (origin && !isOrigin && !back) continue;
      const why = isOrigin ? "has been written since they were taken" : `was left when ${name(relation)} was built`;
      const cure = origin ? "" : `To start from them, drop ${name(relation)}. `;
      return void this.#warn(node, table, `${why}. ${cure}If they are not needed, prune that table`);
    }
    return undefined;
  }

  async #cloneOf(node: DataNode, from: OtherTarget): Promise<Carry | undefined> {
    const { empty, fullRefresh } = this.scope.context.invocation;
    if (node.resource_type === "model" && !empty && (node.config.full_refresh ?? fullRefresh) === true)
      return undefined;
    const same = from.relations.get(node.unique_id);
    const table =
      same && (await this.#hasRows(same))
        ? same
        : await this.#formerTable(node, new FormerTables(this.scope, this.session, from));
    return table && { node, from: table, target: from.name };
  }

  /** Undefined for a node that goes on from its own table, or starts from none. */
  async of(node: DataNode): Promise<Carry | undefined> {
    const { state, context } = this.scope;
    const relation = relationOf(node);
    const hasRows = await this.#hasRows(relation);
    const origin = state.record(relation)?.copiedFrom;
    const carry = (from: Relation | undefined): Carry | undefined => from && { node, from };
    // A command was killed as it made this copy.
    if (hasRows && origin?.stage === "begun" && (await this.#hasRows(origin.table))) return carry(origin.table);
    if (hasRows) return formerNames(node).length > 0 ? carry(await this.#laterTable(node)) : undefined;
    const source = context.invocation.cloneIncrementals ? this.deferred : undefined;
    const clone = source && (await this.#cloneOf(node, source));
    // A table that is dropped once it has been built is not to come back with the rows of long ago.
    if (clone || origin?.stage === "built" || formerNames(node).length === 0) return clone;
    return carry(await this.#formerTable(node, this.#own));
  }

  /** Throws unless the other target's tables are only read, and their records can be. */
  async #checkSource(nodes: readonly DataNode[], { name, relations }: OtherTarget): Promise<void> {
    const { dialect } = this.scope.context.engine;
    const theirs = new Set([...relations.values()].map(dialect.key));
    const shared = nodes.filter((node) => theirs.has(dialect.key(relationOf(node))));
    throwAll(
      shared.map((node) => {
        const message = `${labelOf(node)} would write ${dialect.name(relationOf(node))}, which belongs to '${name}' too.`;
        const hint = "Give the node a schema that follows the target, or --exclude it.";
        return nodeFault(node, "DEFERRED_WRITE", message, hint);
      }),
    );
    const schemas = [...relations.values()];
    await this.scope.state.load(this.session, schemas);
    const needed = nodes.flatMap((node) => (formerNames(node)[0] ? schemas : (relations.get(node.unique_id) ?? [])));
    const lacks = await missingGrants(this.scope, this.session, needed, nodes.some(hasCursor));
    // The next pull request may need the other schemas.
    const missing = lacks && (await missingGrants(this.scope, this.session, schemas, true));
    if (!missing) return;
    const message = `--clone-incrementals needs the records of '${name}', and this connection ${missing.fault}.`;
    throw new WhorlError("NO_STATE", message, { hint: missing.cure });
  }

  /** For the selected nodes. Throws for what is ambiguous or refused, before anything is copied. */
  async all(selected: readonly Node[]): Promise<Carry[]> {
    const { project, invocation } = this.scope.context;
    const nodes = selected.filter(isBuilt).filter((node) => historyOf(node) && !node.whorl.fault);
    throwAll(nodes.flatMap((node) => twoClaimants(node, project.nodes.values())).slice(0, 1));
    if (invocation.cloneIncrementals && this.deferred && nodes.length > 0)
      await this.#checkSource(nodes, this.deferred);
    const carries: Carry[] = [];
    for (const node of nodes) {
      const carry = await this.of(node);
      if (carry) carries.push(carry);
      else if (node.resource_type === "source") await this.#noteEmptyCursor(node);
      else await this.#noteOutdatedClone(node);
    }
    return carries;
  }

  /** The table that an earlier rehearsal left is kept, although the deploy will never have the rows that it wrote. */
  async #noteOutdatedClone(node: DataNode): Promise<void> {
    const { context, state } = this.scope;
    const { cloneIncrementals, deferTo, deferState, state: saved, fullRefresh } = context.invocation;
    if (!cloneIncrementals || (node.resource_type !== "model" && node.resource_type !== "snapshot")) return;
    if (node.resource_type === "model" && (node.config.full_refresh ?? fullRefresh) === true) return;
    const [record, theirs] = [state.record(relationOf(node)), this.deferred?.relations.get(node.unique_id)];
    if (!record || !theirs || record.copiedFrom?.stage === "copied" || !isTextEdited(context, node, record)) return;
    if (!(await this.#hasRows(relationOf(node))) || !(record.copiedFrom || (await this.#hasRows(theirs)))) return;
    const from = deferTo === undefined ? `--state ${deferState ?? saved}` : `--from ${deferTo}`;
    const cure = `To clone it afresh: whorl clone ${from} -s ${labelOf(node)} --full-refresh`;
    const text = `${labelOf(node)} has been edited since it was built here, and goes on from those rows. ${cure}`;
    context.emit({ kind: "log", level: "info", text, nodeId: node.unique_id });
  }

  /** A loader without a cursor fetches all that there is, which the other target has done already. */
  async #noteEmptyCursor(node: DataNode): Promise<void> {
    const { invocation, emit } = this.scope.context;
    const load = node.resource_type === "source" ? node.whorl.load : undefined;
    const theirs = this.deferred?.relations.get(node.unique_id);
    if (!theirs || invocation.deferTo === undefined || load?.format !== "script" || !load.cursor) return;
    if ((await this.#hasRows(relationOf(node))) || !(await this.#hasRows(theirs))) return;
    const cure = `--defer-sources-to ${invocation.deferTo} would read that target's rows and load none`;
    const text = `The loader of ${labelOf(node)} starts from an empty cursor. ${cure}, and --clone-incrementals would go on from its cursor.`;
    emit({ kind: "log", level: "info", text });
  }
}

// From each node's claims to its uses: one for each column that it needs, and none that its own columns already show.
import { type ColumnUse, hasRows, isEphemeral, type TraceDoubt } from "@whorl/core";
import { EVERY_COLUMN } from "@whorl/sql";
import { INCREMENTAL } from "./queries.ts";
import type { Claim, ColumnId, Traced, TracedColumn, TracedNodes } from "./traced.ts";

const NOT_OUTPUT = "named but not output";
const SELECTS = ["select", `${INCREMENTAL}select`];

/** By the id of each column. */
type ById<T> = Map<string, T>;

interface Draft extends ColumnId {
  readonly how: Set<string>;
  readonly doubts: Set<TraceDoubt>;
}

export function columnPointId({ node, column }: ColumnId): string {
  return `${node}.${column}`;
}

export class Uses {
  readonly #all: TracedNodes;
  readonly #byLowerName = new Map<Traced, Map<string, TracedColumn>>();
  /** For each node, the columns that its SQL cannot run without, though they only go into its own columns. */
  readonly #needed = new Map<Traced, ById<ColumnId>>();

  constructor(all: TracedNodes) {
    this.#all = all;
  }

  /** Call it for parents first. */
  of(traced: Traced): ColumnUse[] {
    const drafts = this.#draftsOf(traced);
    const values = new Map(
      [...traced.columns.values()].flatMap(({ parents }) => parents.map((id) => [columnPointId(id), id])),
    );
    const needed: ById<ColumnId> = new Map();
    const uses: ById<ColumnUse> = new Map();
    for (const [id, { node, column, how: claimed, doubts }] of drafts) {
      let how = [...claimed].filter(
        (each) => !each.startsWith(INCREMENTAL) || !claimed.has(each.slice(INCREMENTAL.length)),
      );
      const others = how.filter((each) => !SELECTS.includes(each));
      if (claimed.has("audit")) how = ["audit"];
      else if (others.length > 0 || values.has(id)) how = others;
      else if (how.length > 0 && hasRows(traced.node) && node !== traced.node.unique_id) how = [NOT_OUTPUT];
      // A guess by name adds nothing where the name was followed.
      const doubt = [...doubts].find((each) => each !== "ambiguous" || (claimed.size === 0 && !values.has(id)));
      if (how.length > 0) uses.set(id, { node, column, how });
      else if (doubt) uses.set(id, { node, column, how, doubt });
      else if (claimed.size > 0) needed.set(id, { node, column });
    }
    this.#inherit(traced, [...values.values(), ...uses.values()], needed, uses);
    this.#needed.set(traced, needed);
    return [...uses.values()];
  }

  /** An ephemeral model runs inside its reader, and a model inside its unit test. What breaks the one breaks the other. */
  #inherit(traced: Traced, used: readonly ColumnId[], needed: ById<ColumnId>, uses: ById<ColumnUse>): void {
    const isUnitTest = traced.node.resource_type === "unit_test";
    const parents = this.#all.parentsOf(traced);
    const inlined = isUnitTest ? parents : parents.filter((each) => traced.tables.has(each) && isEphemeral(each.node));
    if (inlined.length === 0) return;
    const shown = new Map(used.map((column) => [columnPointId(column), column]));
    for (const { node, column } of shown.values()) {
      const table = this.#all.byId.get(node);
      if (!table || !(isEphemeral(table.node) || inlined.includes(table))) continue;
      for (const parent of this.#find(table, column)?.parents ?? []) shown.set(columnPointId(parent), parent);
    }
    const how = [isUnitTest ? "read by its model" : "named by an ephemeral parent"];
    for (const [id, column] of inlined.flatMap((each) => [...(this.#needed.get(each) ?? [])])) {
      if (!shown.has(id)) uses.set(id, { ...column, how });
      else if (!uses.has(id)) needed.set(id, column);
    }
  }

  #draftsOf({ claims }: Traced): ById<Draft> {
    const drafts: ById<Draft> = new Map();
    for (const claim of claims.flatMap((each) =>
      this.#all.withTwins(each.table).map((table) => ({ ...each, table })),
    )) {
      for (const { name: column } of this.#columnsOf(claim)) {
        const node = claim.table.node.unique_id;
        const id = columnPointId({ node, column });
        const draft = drafts.get(id) ?? { node, column, how: new Set(), doubts: new Set() };
        if (claim.doubt) draft.doubts.add(claim.doubt);
        else draft.how.add(claim.how);
        drafts.set(id, draft);
      }
    }
    return drafts;
  }

  #columnsOf({ table, column }: Claim): Iterable<TracedColumn> {
    if (column === EVERY_COLUMN) return table.columns.values();
    const found = this.#find(table, column);
    return found ? [found] : [];
  }

  /** YAML may spell a name in another case than the engine. */
  #find(table: Traced, name: string): TracedColumn | undefined {
    const exact = table.columns.get(this.#all.dialect.columnKey(name));
    if (exact) return exact;
    const lower =
      this.#byLowerName.get(table) ??
      new Map([...table.columns.values()].map((each) => [each.name.toLowerCase(), each]));
    this.#byLowerName.set(table, lower);
    return lower.get(name.toLowerCase());
  }
}

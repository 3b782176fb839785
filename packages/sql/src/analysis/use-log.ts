// Which clauses of a query use which columns of its tables, gathered as the query is bound.

import type { Branch, LateClause } from "../parser/tree.ts";
import { isExact, type Origin, type ValueOrigins } from "./shape.ts";

export type Clause =
  /** Named in a select list, whether or not the value reaches the result. */
  | "select"
  | "join"
  | "where"
  | "distinct"
  | LateClause["clause"]
  | Branch["operator"]
  /** Renamed by its position, as in `t (a, b)`. */
  | "column list"
  /** An argument of one. */
  | "table function"
  /** These three take columns that are not named, so each that is in sight counts. */
  | "pivot"
  | "pattern"
  | "natural join";

export interface ClauseUse extends Origin {
  readonly clause: Clause;
}

type Entries = Map<Clause, Set<Origin>>;

function enter(entries: Entries, clause: Clause, { origins }: ValueOrigins): void {
  const known = entries.get(clause) ?? new Set();
  for (const origin of origins) known.add(origin);
  entries.set(clause, known);
}

export class UseLog {
  /** Whether a table was read in a way that could not be followed. */
  missedReads = false;
  readonly #used: Entries = new Map();
  readonly #placed: Entries = new Map();

  add(clause: Clause, value: ValueOrigins): void {
    enter(this.#used, clause, value);
  }

  /** For a clause that needs a column only to keep its place. That is news only of one which comes through a `*`. */
  addPlaced(clause: Clause, value: ValueOrigins): void {
    enter(this.#placed, clause, value);
  }

  has(clause: Clause): boolean {
    return this.#used.has(clause);
  }

  list(): ClauseUse[] {
    const named = this.#used.get("select");
    const flat = (entries: Entries, keeps: (origin: Origin) => boolean): ClauseUse[] =>
      [...entries].flatMap(([clause, origins]) => [...origins].filter(keeps).map((origin) => ({ ...origin, clause })));
    return [
      ...flat(this.#used, () => true),
      ...flat(this.#placed, (origin) => !isExact(origin) || !named?.has(origin)),
    ];
  }
}

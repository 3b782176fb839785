// A group's changes, made ready in staging tables. Nothing that readers see is altered.
import type { RefOverride, Relation } from "@whorl/core";
import type { Change } from "@whorl/materialize";
import { stageChange, workTableOf } from "./apply.ts";
import type { Member } from "./group.ts";
import type { NodeWork } from "./node-work.ts";

/** What the relation would hold once the change is applied. */
export async function rowsAfter(work: NodeWork, change: Change): Promise<RefOverride> {
  if (change.kind === "delta") return { kind: "query", sql: change.result };
  if (change.kind === "view") {
    // So that a mistake in the view is reported as the view's, and not as its audit's.
    await work.worker.session.describe(change.content.sql);
    return { kind: "query", sql: change.content.sql };
  }
  const table = change.kind === "opaque" ? await change.tryOut?.() : workTableOf(change);
  return { kind: "relation", relation: table ?? work.relation };
}

function readsAny({ work }: Member, others: readonly Member[]): boolean {
  return others.some((other) => work.node.depends_on.nodes.includes(other.work.node.unique_id));
}

export class Staging {
  readonly results = new Map<string, RefOverride>();
  readonly #changes = new Map<Member, Change>();
  /** Whether audits or tables are to read the results. If not, none is made, since one can cost a copy of its table. */
  readonly #areRead: boolean;

  constructor(
    private readonly members: readonly Member[],
    readonly isAudited: boolean,
  ) {
    const tables = members.filter(({ work }) => work.node.config.materialized !== "view");
    this.#areRead = isAudited || tables.some((table) => readsAny(table, members));
  }

  async add(member: Member): Promise<void> {
    const { work } = member;
    const readsStaged = readsAny(member, this.members);
    if (readsStaged && !this.#areRead) return;
    const made = await member.change(this.results);
    await work.step(work.phase, async () => {
      const change = await stageChange(work, made);
      if (change.kind !== "view" || !readsStaged) this.#changes.set(member, change);
      if (this.#areRead) this.results.set(work.node.unique_id, await rowsAfter(work, change));
    });
  }

  /** Undefined for a view over staged results, which must be made again to be published. */
  changeOf(member: Member): Change | undefined {
    return this.#changes.get(member);
  }

  /** The table that holds the member's new rows, to be kept if it fails. */
  tableOf(member: Member): Relation | undefined {
    const change = this.#changes.get(member);
    return change && (change.batch?.table ?? workTableOf(change));
  }
}

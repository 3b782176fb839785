// What a plan says of a node that may be built, besides why: what cannot be promised, what changed, and what would run.
import { type AuditNode, canFail, hooksOf, type QueryPort, unlessRefused } from "@whorl/core";
import { type Build, materializationOf } from "@whorl/materialize";
import { firstStep, hasCursor, storedUnder } from "@whorl/planner";
import type { Survey, Surveyed } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";
import { judgesBatches } from "../checks/batch-audits.ts";
import { buildOf } from "../lifecycle/materialization.ts";
import { workTableName } from "../publish/work-tables.ts";
import type { Request } from "../request.ts";

export interface Planning {
  readonly request: Request;
  readonly survey: Survey;
  readonly session: Session;
  /** It refuses every write. */
  readonly warehouse: QueryPort;
  readonly verbose: boolean;
}

export interface Details {
  /** Printed in brackets after the name, as in a build. */
  readonly note?: string;
  readonly caveats: readonly string[];
  /** These only in a verbose plan. What it was last built from is kept as SQL, or where that is private, as its template. */
  readonly previousSql?: string;
  readonly previousTemplate?: string;
  readonly statements?: readonly string[];
}

function hookCaveats({ engine }: Request, { node }: Surveyed): string[] {
  const outside =
    "A hook with `transaction: false` runs outside the promotion: what it writes is audited only once it is live.";
  const late = "This engine has no transactions: its post-hooks run after its rows are published.";
  const isLate = !engine.dialect.traits.hasTransactions && hooksOf(node, "post-hook").length > 0;
  return [...(hooksOf(node).some((hook) => !hook.transaction) ? [outside] : []), ...(isLate ? [late] : [])];
}

function batchCaveats(surveyed: Surveyed, audits: readonly AuditNode[]): string[] {
  const { node, cursor, existing, incremental } = surveyed;
  const late = audits
    .filter((audit) => canFail(audit, surveyed.invocation) && !judgesBatches(audit, node))
    .map(({ name }) => name);
  const hasBatches = cursor ? firstStep(cursor)?.left : hasCursor(node) && node.config.batch_size;
  if (late.length === 0 || !hasBatches || (existing && !incremental)) return [];
  return [
    `Its batches go live together, since ${late.join(", ")} cannot judge one alone. Set audit_delta: true on an audit that holds row by row.`,
  ];
}

/** A hook that queries cannot be rendered ahead, and is shown as it is written. */
async function hookStatements(
  { renderer }: Request,
  surveyed: Surveyed,
  when: "pre-hook" | "post-hook",
): Promise<string[]> {
  const options = { ...surveyed.options, warehouse: undefined, silent: true };
  const statements: string[] = [];
  for (const hook of hooksOf(surveyed.node, when))
    statements.push(((await unlessRefused(renderer.renderText(surveyed.node, hook.sql, options))) ?? hook).sql);
  return statements;
}

/** What the node's materialization is given in a plan. */
export function plannedBuild({ request, survey, session, warehouse }: Planning, surveyed: Surveyed): Build {
  const refuse = (): Promise<never> => Promise.reject(new TypeError("a plan makes no change"));
  return buildOf(request, survey, surveyed, {
    ...{ session, warehouse, noteEffect: (): void => {} },
    workTable: async (role) => workTableName(request, surveyed.relation, role),
    ...{ lastingTable: refuse, stageQuery: refuse, apply: refuse },
  });
}

/** Throws what the build would, for a materialization that does not exist, say. */
export async function detailsOf(
  planning: Planning,
  surveyed: Surveyed,
  audits: readonly AuditNode[],
): Promise<Details> {
  const { request, survey, session } = planning;
  const { note, caveats, preview } = materializationOf(plannedBuild(planning, surveyed));
  const brief = { note, caveats: [...hookCaveats(request, surveyed), ...caveats, ...batchCaveats(surveyed, audits)] };
  if (!planning.verbose) return brief;
  const row = survey.state.rowOf(storedUnder(surveyed.relation, surveyed.record));
  const previous = row && (await survey.state.store.sqlOf(session, row));
  const statements = [
    ...(await hookStatements(request, surveyed, "pre-hook")),
    surveyed.rendered?.header ?? "",
    ...(await preview()),
    ...(await hookStatements(request, surveyed, "post-hook")),
  ];
  return {
    ...brief,
    ...(surveyed.record?.keepsTemplate ? { previousTemplate: previous } : { previousSql: previous }),
    statements: statements.map((sql) => sql.trim()).filter(Boolean),
  };
}

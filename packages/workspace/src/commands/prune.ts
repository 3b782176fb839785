// `prune`: finds the relations that whorl built and no node claims any more, and drops them when told to.

import { counted, refusalOf, withPointers } from "@whorl/core";
import { dropOrphan, dropSchema, type PruneOptions, planPruning } from "@whorl/inspect";
import { StateCache } from "@whorl/state";
import { readOnlyPort } from "@whorl/survey";
import { requireConsent } from "../protection.ts";
import { command, type Workspace } from "../workspace.ts";

export interface PruneReport {
  readonly target: string;
  /** False where it has only listed them. */
  readonly drops: boolean;
  /** How many relations were dropped, or would be; how many could not be; and how many schemas that leaves empty. */
  readonly dropped: number;
  readonly failed: number;
  readonly schemas: number;
}

async function pruneOnce(ws: Workspace, options: PruneOptions, drops: boolean): Promise<PruneReport> {
  const { project, invocation, hash, artifacts, call } = ws;
  const done = drops ? "dropped" : "would drop";
  const tryTo = async (drop: () => Promise<void>): Promise<string | undefined> =>
    drops ? (await refusalOf(drop()))?.message : undefined;
  const engine = await ws.engine({ readOnly: !drops });
  const { dialect } = engine;
  const records = new StateCache({ ...artifacts, engine, invocation });
  return ws.warehouse.withSession(async (session) => {
    const warehouse = readOnlyPort(dialect.syntax, session, []);
    const renderer = ws.renderer(project.nodes.keys());
    const context = { project: withPointers(project), dialect, hash, session, records, warehouse, renderer };
    const { orphans, schemas } = await planPruning(context, options);
    const report = { target: project.target.name, drops, dropped: 0, failed: 0, schemas: schemas.length };
    for (const orphan of orphans) {
      if (call.signal.aborted) return report;
      // After a failure the state tables stay, so that a second try can find the relation again.
      const spared = orphan.spared ?? (report.failed > 0 && !orphan.node ? "not all could be dropped" : undefined);
      const refusal = spared ? undefined : await tryTo(() => dropOrphan(context, orphan));
      const name = `${orphan.relation.schema}.${orphan.relation.identifier}`;
      const outcome = spared ? "kept" : refusal ? "failed" : done;
      call.emit({ kind: "pruned", outcome, type: orphan.kind, name, notes: [orphan.origin, spared ?? refusal] });
      if (!spared) report[refusal ? "failed" : "dropped"]++;
    }
    for (const schema of report.failed > 0 ? [] : schemas) {
      const refusal = await tryTo(() => dropSchema(context, schema));
      const outcome = refusal ? "kept" : done;
      call.emit({ kind: "pruned", outcome, type: "schema", name: schema.schema, notes: [refusal] });
    }
    return report;
  });
}

/** Without `yes` it only lists. On a protected target, `all` lists first, and drops once that is confirmed. */
export const prune = command(async (ws, options: PruneOptions, yes: boolean): Promise<PruneReport> => {
  if (!options.all || !ws.settings.target.isProtected) return pruneOnce(ws, options, yes);
  const listed = await pruneOnce(ws, options, false);
  if (listed.dropped + listed.schemas === 0 || ws.call.signal.aborted) return listed;
  // The listing has opened it read-only.
  await ws.warehouse.close();
  await requireConsent(ws, `prune --all would drop ${counted(listed.dropped, "relation")}`);
  return pruneOnce(ws, options, true);
});

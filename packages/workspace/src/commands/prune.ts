// `prune`: finds the relations that whorl built and no node claims any more, and drops them when told to.
import { WhorlError } from "@whorl/core";
import { dropOrphan, dropSchema, type PruneOptions, planPruning } from "@whorl/inspect";
import { StateCache } from "@whorl/state";
import { readOnlyPort } from "@whorl/survey";
import type { Call } from "../call.ts";
import { withWorkspace } from "../workspace.ts";

export interface PruneReport {
  readonly target: string;
  /** How many relations were dropped, or would be; how many could not be; and how many schemas that leaves empty. */
  readonly dropped: number;
  readonly failed: number;
  readonly schemas: number;
}

export function prune(call: Call, options: PruneOptions, drops: boolean): Promise<PruneReport> {
  const done = drops ? "dropped" : "would drop";
  /** Gives the engine's message if it refuses. */
  const attempt = async (drop: () => Promise<void>): Promise<string | undefined> => {
    try {
      if (drops) await drop();
      return undefined;
    } catch (error) {
      if (error instanceof WhorlError) return error.message;
      throw error;
    }
  };

  return withWorkspace(call, async (ws) => {
    const { project, invocation, hash, origin } = ws;
    const engine = await ws.engine({ readOnly: !drops });
    const { dialect } = engine;
    const records = new StateCache({ ...origin, engine, invocation });
    return ws.warehouse.withSession(async (session) => {
      const warehouse = readOnlyPort(dialect.syntax, session, []);
      const context = {
        project,
        dialect,
        hash,
        session,
        records,
        warehouse,
        renderer: ws.renderer(project.nodes.keys()),
      };
      const { orphans, schemas } = await planPruning(context, options);
      const report = { target: project.target.name, dropped: 0, failed: 0, schemas: schemas.length };
      for (const orphan of orphans) {
        if (call.signal.aborted) return report;
        // After a failure the state tables stay, so that a second try can find the relation again.
        const spared = orphan.spared ?? (report.failed > 0 && !orphan.node ? "not all could be dropped" : undefined);
        const refusal = spared ? undefined : await attempt(() => dropOrphan(context, orphan));
        const name = `${orphan.relation.schema}.${orphan.relation.identifier}`;
        const outcome = spared ? "kept" : refusal ? "failed" : done;
        call.emit({
          kind: "pruned",
          outcome,
          type: orphan.kind,
          name,
          notes: [orphan.origin, spared ?? refusal ?? []].flat(),
        });
        if (!spared) report[refusal ? "failed" : "dropped"]++;
      }
      for (const schema of report.failed > 0 ? [] : schemas) {
        const refusal = await attempt(() => dropSchema(context, schema));
        const [outcome, notes] = refusal ? (["kept", [refusal]] as const) : ([done, []] as const);
        call.emit({ kind: "pruned", outcome, type: "schema", name: schema.schema, notes });
      }
      return report;
    });
  });
}

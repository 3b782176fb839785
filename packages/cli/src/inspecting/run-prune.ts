// Lists what can be pruned, and drops it when told to.
import { WhorlError } from "@whorl/core";
import { dropOrphan, dropSchema, type Orphan, type PruneOptions, planPruning } from "@whorl/inspect";
import { StateCache } from "@whorl/state";
import { readOnlyPort } from "@whorl/survey";
import { counted } from "../report/lines.ts";
import { plainText } from "../report/table.ts";
import { exitCode } from "../running/run-nodes.ts";
import type { Workspace } from "../workspace/index.ts";

const NAME_WIDTH = 44;

export async function runPrune(ws: Workspace, options: PruneOptions, drops: boolean): Promise<number> {
  const { project, invocation, hash, origin } = ws;
  const { host, printer } = ws.context;
  const engine = await ws.engine({ readOnly: !drops });
  const records = new StateCache({ engine, invocation, invocationId: origin.invocationId, mask: origin.mask });
  const tell = (word: string, kind: string, name: string, note: string): void =>
    printer.data(plainText(`  ${word.padEnd(10)} ${kind.padEnd(6)} ${name.padEnd(NAME_WIDTH)}  ${note}`.trimEnd()));
  const tellOf = (word: string, { relation, kind, origin }: Orphan, why?: string): void =>
    tell(word, kind.replace("_", " "), `${relation.schema}.${relation.identifier}`, why ? `${origin}; ${why}` : origin);
  const refusalOf = async (drop: () => Promise<void>): Promise<string | undefined> => {
    try {
      if (drops) await drop();
      return undefined;
    } catch (error) {
      if (error instanceof WhorlError) return error.message;
      throw error;
    }
  };

  return ws.withSession(async (session) => {
    const { dialect } = engine;
    const warehouse = readOnlyPort(dialect.syntax, session, []);
    const site = { project, dialect, hash, session, records, warehouse, renderer: ws.renderer(project.nodes.keys()) };
    const { orphans, schemas } = await planPruning(site, options);
    const done = drops ? "dropped" : "would drop";
    let [count, failed] = [0, 0];
    for (const orphan of orphans) {
      if (host.signal.aborted) return exitCode(ws, true);
      // The state is what lets a second try find the relation that could not be dropped.
      const spared = orphan.spared ?? (failed > 0 && !orphan.node ? "not all could be dropped" : undefined);
      const refusal = spared ? undefined : await refusalOf(() => dropOrphan(site, orphan));
      tellOf(spared ? "kept" : refusal ? "failed" : done, orphan, spared ?? refusal);
      if (refusal) failed++;
      else if (!spared) count++;
    }
    for (const schema of failed > 0 ? [] : schemas) {
      const refusal = await refusalOf(() => dropSchema(site, schema));
      tell(refusal ? "kept" : done, "schema", schema.schema, refusal ?? "");
    }
    const where = `in the target '${project.target.name}'`;
    if (count + failed + schemas.length === 0) printer.info(`Nothing to prune ${where}.`);
    else if (drops)
      printer.info(`Dropped ${counted(count, "relation")} ${where}${failed > 0 ? `; ${failed} failed` : ""}.`);
    else printer.info(`Nothing was dropped. Add --yes to drop ${counted(count, "relation")} ${where}.`);
    return exitCode(ws, failed > 0);
  });
}

// Clones the selected nodes' relations from another target, and tells of each.
import { basename } from "node:path";
import { readManifest } from "@whorl/artifacts";
import { labelOf, type Relation, WhorlError } from "@whorl/core";
import { type Cloned, cloneRelation } from "@whorl/inspect";
import { Ledger, recordClone } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";
import { exitCode, warnNothingToDo } from "../running/run-nodes.ts";
import { savedRelations } from "../workspace/defer-to-state.ts";
import type { Workspace } from "../workspace/index.ts";
import { type Counterpart, counterparts, type Elsewhere, otherTarget } from "./counterparts.ts";

const SKIPPED: Readonly<Partial<Record<Cloned | "shared", string>>> = {
  present: "it is here already; --full-refresh replaces it",
  absent: "there is nothing to clone it from",
  shared: "both targets have the same relation",
};

function sourceOf(ws: Workspace): Elsewhere {
  const { deferTo, state = "" } = ws.invocation;
  if (deferTo !== undefined) return otherTarget(ws, deferTo);
  return { name: basename(state), relations: savedRelations(ws.project, readManifest(state)) };
}

export async function runClone(ws: Workspace): Promise<number> {
  const { invocation, origin } = ws;
  const { args, host, printer } = ws.context;
  const source = sourceOf(ws);
  const engine = await ws.engine();
  const pairs = await counterparts(ws, source);
  const ledger = new Ledger({ engine, invocation, mask: origin.mask });
  if (pairs.length === 0) warnNothingToDo(ws);

  const clone = async (session: Session, { node, here: to }: Counterpart, from: Relation): Promise<Cloned> => {
    await ledger.prepare(session, to);
    return cloneRelation(session, engine.dialect, {
      ...{ from, to, link: args.boolean("link") ?? false, replace: invocation.fullRefresh },
      async finish(kind) {
        await session.dress(to, kind, { config: { grants: node.config.grants ?? {} } });
        const id = ws.hash(origin.invocationId + node.unique_id);
        await recordClone(ws, ledger, session, { node, kind, origin: source.name, id });
      },
    });
  };

  const counts = { copied: 0, linked: 0, skipped: 0, failed: 0 };
  await ws.withSession(async (session) => {
    for (const pair of pairs) {
      if (host.signal.aborted) return;
      const { node, there, isShared } = pair;
      try {
        const outcome = isShared ? "shared" : there ? await clone(session, pair, there) : "absent";
        const word = outcome === "copied" || outcome === "linked" ? outcome : "skipped";
        counts[word]++;
        printer.info(`  ${word.padEnd(8)} ${labelOf(node)}${SKIPPED[outcome] ? `  (${SKIPPED[outcome]})` : ""}`);
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        counts.failed++;
        printer.error(`${labelOf(node)}: ${error.message}`);
      }
    }
  });
  const tally = Object.entries(counts).map(([word, count]) => `${count} ${word}`);
  printer.info(`From ${source.name} into ${ws.project.target.name}: ${tally.join(", ")}.`);
  return exitCode(ws, counts.failed > 0);
}

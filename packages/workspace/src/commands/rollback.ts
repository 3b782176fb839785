// `rollback`: gives the tables that hold history the rows of an earlier moment.
import { namesNode, type RollbackReport, rollBack } from "@whorl/executor";
import { STORED_TYPES } from "../inspecting/counterparts.ts";
import { requestWith } from "../request.ts";
import { select } from "../selecting/select.ts";
import { command, type Workspace } from "../workspace.ts";

export type { RollbackItem, RollbackReport } from "@whorl/executor";

/** A node that the project no longer has is selected by its name, and when nothing is named. */
async function selectionAmong(ws: Workspace, ids: readonly string[]): Promise<(id: string) => boolean> {
  const { project, invocation } = ws;
  const gone = ids.filter((id) => !project.nodes.has(id));
  const wordsOf = (given: readonly string[]): string[] => given.flatMap((each) => each.split(/\s+/));
  const names = (words: readonly string[], id: string): boolean => words.some((word) => namesNode(word, id));
  const isOnlyGone = (word: string): boolean =>
    gone.some((id) => namesNode(word, id)) && ![...project.nodes.keys()].some((id) => namesNode(word, id));
  const [included, excluded] = [wordsOf(invocation.select), wordsOf(invocation.exclude)];
  const takesAll = included.length === 0 && invocation.selector === undefined;
  if (takesAll && excluded.length === 0) return () => true;
  const others = included.filter((word) => !isOnlyGone(word));
  const instead = others.length < included.length ? others : undefined;
  const present = instead?.length === 0 ? new Set() : await select(ws, { types: STORED_TYPES, instead });
  return (id) => present.has(id) || (gone.includes(id) && (takesAll || names(included, id)) && !names(excluded, id));
}

export const rollback = command(
  async (ws, to: string | undefined, writes: boolean): Promise<RollbackReport & { target: string }> => {
    const request = requestWith(ws, new Set(), await ws.engine({ readOnly: !writes }));
    let selecting: ReturnType<typeof selectionAmong> | undefined;
    const selection = (ids: readonly string[]): ReturnType<typeof selectionAmong> => {
      selecting ??= selectionAmong(ws, ids);
      return selecting;
    };
    return { ...(await rollBack(request, { to, selection, writes })), target: ws.project.target.name };
  },
);

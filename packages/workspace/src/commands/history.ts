// `history`: the runs that wrote to the target, and dropping what is kept to undo them.
import { forgetHistory, readRuns } from "@whorl/executor";
import type { PastWrites } from "@whorl/planner";
import { requestWith } from "../request.ts";
import { command } from "../workspace.ts";

export type { NodeWrite, PastWrites, RowCounts } from "@whorl/planner";

export const history = command(
  async (ws, limit: number, name?: string): Promise<{ target: string; runs: PastWrites[] }> => {
    const request = requestWith(ws, new Set(), await ws.engine({ readOnly: true }));
    return { target: ws.project.target.name, runs: await readRuns(request, limit, name) };
  },
);

/** Gives the names of the tables whose earlier rows are gone. */
export const forget = command(async (ws, name?: string): Promise<string[]> => {
  const relations = await forgetHistory(requestWith(ws, new Set(), await ws.engine()), name);
  return relations.map(({ schema, identifier }) => `${schema}.${identifier}`);
});

// Loads the project for a command, and tidies up after it. Commands import this lazily.
import { type Invocation, loadHash } from "@whorl/core";
import type { Context } from "../command.ts";
import { Site } from "./site.ts";
import { Workspace } from "./workspace.ts";

export type { Site, Workspace };

export async function withSite<T>(context: Context, work: (site: Site) => Promise<T>, stored?: Invocation): Promise<T> {
  const startedAt = Date.now();
  const site = new Site(context, await loadHash(), startedAt, stored);
  try {
    return await work(site);
  } finally {
    await site.close();
  }
}

export async function withNodes<T>(site: Site, work: (ws: Workspace) => T | Promise<T>): Promise<T> {
  const ws = new Workspace(site, site.opened.load());
  try {
    site.announce();
    await ws.open();
    return await work(ws);
  } finally {
    ws.close();
  }
}

/** `stored` is an invocation to use instead of the one that the flags make. */
export function withWorkspace<T>(
  context: Context,
  work: (ws: Workspace) => T | Promise<T>,
  stored?: Invocation,
): Promise<T> {
  return withSite(context, (site) => withNodes(site, work), stored);
}

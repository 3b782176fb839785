// `protected: true` on a target: what would lose its rows goes on only once the user agrees.
import { counted, labelOf, WhorlError } from "@whorl/core";
import type { Request } from "@whorl/executor";
import type { Workspace } from "./workspace.ts";

const MOST_NAMED = 10;

/** Throws unless the target is unprotected, or the user agrees. `deed` says what would happen. Call it before any write. */
export async function requireConsent({ call, settings: { target } }: Workspace, deed: string): Promise<void> {
  if (!target.isProtected) return;
  const warning = `The target '${target.name}' is protected, and ${deed}.`;
  if (await call.confirm?.(warning)) return;
  if (call.confirm) throw new WhorlError("PROTECTED_TARGET", "Not confirmed, so nothing was changed.");
  const hint = "Nothing was changed. Add --yes if that is what you want.";
  throw new WhorlError("PROTECTED_TARGET", warning, { hint });
}

/** Asks before a build clones into the target, and where `--full-refresh` would discard rows that no build gives back. */
export async function requireConsentToBuild(ws: Workspace, request: Request): Promise<void> {
  if (ws.invocation.cloneIncrementals)
    await requireConsent(ws, `--clone-incrementals would copy history into it from ${request.deferredTarget?.name}`);
  if (!ws.settings.target.isProtected || !ws.invocation.fullRefresh) return;
  const discarded = await (await import("@whorl/executor")).discardedBy(request);
  if (discarded.length === 0) return;
  const names = discarded
    .slice(0, MOST_NAMED)
    .map(({ node, rows }) => labelOf(node) + (rows === undefined ? "" : ` (${counted(rows, "row")})`));
  const more = discarded.length > MOST_NAMED ? `, and ${discarded.length - MOST_NAMED} more` : "";
  await requireConsent(ws, `--full-refresh would discard the history of ${names.join(", ")}${more}`);
}

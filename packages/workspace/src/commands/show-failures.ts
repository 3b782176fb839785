// `show --failures`: the rows that fail an audit, as a `bad rows` event. It needs nothing of target/, and writes nothing.
import { type AuditNode, badUsage, isDataNode, relationOf, subjectsOf, WhorlError } from "@whorl/core";
import { readBadRows, withheldFor } from "@whorl/executor";
import { requestFor, requestWith } from "../request.ts";
import { auditsNamed } from "../selecting/named-audit.ts";
import { command, type Workspace } from "../workspace.ts";

/** The nodes that the failing build wrote in this target, and so did not defer: the withheld ones, and the audit's own. */
async function builtHere(ws: Workspace, audit: AuditNode): Promise<string[]> {
  const { defer, deferTo, deferSourcesTo } = ws.invocation;
  if (!defer && deferTo === undefined && deferSourcesTo === undefined) return [];
  const withheld = await withheldFor(requestWith(ws, new Set(), await ws.engine({ readOnly: true })), audit);
  const audited = ws.nodes(subjectsOf(audit) ?? []).filter(isDataNode);
  const exists = await ws.warehouse.existing(audited.map(relationOf));
  return [...withheld, ...audited.filter((node) => exists(relationOf(node))).map((node) => node.unique_id)];
}

/** `name` is the audit's name or its unique id. */
export const showFailures = command(async (ws, name: string, limit: number) => {
  const [audit, ...namesakes] = auditsNamed(ws.project, "--failures", name);
  if (namesakes.length > 0) {
    const ids = [audit, ...namesakes].map(({ unique_id: id, whorl }) => `  ${id}  (${whorl.file})`);
    throw badUsage(`${ids.length} audits are named '${name}'.`, `Give --failures one of these:\n${ids.join("\n")}`);
  }
  const selected = new Set([audit.unique_id]);
  const request = await requestFor(ws, selected, true, new Set([...selected, ...(await builtHere(ws, audit))]));
  try {
    ws.call.emit({ kind: "bad rows", ...(await readBadRows(request, audit, limit)) });
  } catch (error) {
    if (!(error instanceof WhorlError) || error.place) throw error;
    const message = `${audit.name} could not run in the target '${ws.project.target.name}': ${error.message}`;
    throw new WhorlError(error.code, message, { place: audit.whorl, hint: error.hint });
  }
});

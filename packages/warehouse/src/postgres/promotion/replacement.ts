// A staged relation and the published one that it is to replace.
import type { Relation } from "@whorl/core";
import type { Content, ViewQueries } from "../../engine.ts";
import { type Attachment, isConfigIndex } from "../attachments/attachment.ts";
import type { Mark } from "../attachments/marks.ts";
import type { Ownership } from "../attachments/ownership.ts";
import type { Removals } from "../attachments/removals.ts";
import type { Connection } from "../connection.ts";
import { isStaleIndex } from "../grants-and-indexes.ts";
import { haveSameColumns, type Outline } from "./outline.ts";

export interface Replacement {
  readonly connection: Connection;
  readonly removals: Removals;
  readonly alternatives: ViewQueries;
  readonly staging: Relation;
  readonly target: Relation;
  /** What the staged relation was made from. */
  readonly content: Content | undefined;
  readonly staged: Outline;
  readonly old: Outline;
  /** Whose the old relation's attachments are. */
  readonly owners: Ownership;
}

/** What is to stay: all that others attached, and the indexes that the config still asks for. */
export function lasting({ connection, target, content, old, owners }: Replacement): Attachment[] {
  if (content?.keepsProperties) return [...old.attachments];
  const isStale = isStaleIndex(connection, target, content?.config);
  return old.attachments.filter((each) => (isConfigIndex(each) ? !isStale(each) : !owners.isProjects(each)));
}

/** Says whose its attachments are, once it has been replaced. */
export function markAfter({ content, owners }: Replacement, contract: readonly Attachment[]): Mark {
  const rebuilt = owners.rebuilt(contract);
  return content?.keepsProperties ? { ...owners.mark, hooks: [...owners.mark.hooks, ...rebuilt.hooks] } : rebuilt;
}

/** What the contract gave the staged table. Its grants come from default privileges, which the old one has had already. */
export function contractOf({ attachments }: Pick<Outline, "attachments">): Attachment[] {
  return attachments.filter(({ kind }) => kind !== "grant" && kind !== "comment");
}

/** Whether the staged table is unlogged only until its rows are final. */
export function awaitsLogging({ staged, content }: Pick<Replacement, "staged" | "content">): boolean {
  return staged.unlogged && content?.config !== undefined && content.config.unlogged !== true;
}

/** Whether the published table can be given the staged rows as it is. */
export function fitsAsItIs(replacement: Replacement): boolean {
  const { staged, old } = replacement;
  const isUnlogged = staged.unlogged && !awaitsLogging(replacement);
  return old.takesRows && staged.kind === old.kind && isUnlogged === old.unlogged && haveSameColumns(staged, old);
}

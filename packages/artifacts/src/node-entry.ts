// A node's entry in the manifest, with what this command compiled, ran and decided for it.
import { isAbsolute, join, relative, sep } from "node:path";
import {
  actionWord,
  isEphemeral,
  type JsonObject,
  type Node,
  type NodeResult,
  nodesIn,
  type Project,
  reasonText,
  UNCHANGED,
} from "@whorl/core";
import { manifestEntry } from "./manifest-entry.ts";
import type { ArtifactContext } from "./metadata.ts";
import { sqlPath } from "./sql-files.ts";

export class NodeEntries {
  readonly #results: ReadonlyMap<string, NodeResult>;
  /** As paths in the manifest start: from the project, if it is inside. */
  readonly #folder: string;

  /** With `decisions`, each result's decision goes in too. */
  constructor(
    private readonly origin: ArtifactContext,
    private readonly project: Project,
    results: readonly NodeResult[],
    private readonly decisions: boolean,
  ) {
    this.#results = new Map(results.map((result) => [result.node.unique_id, result]));
    const inside = relative(project.dir, origin.dir);
    this.#folder = (inside.startsWith("..") || isAbsolute(inside) ? origin.dir : inside).replaceAll(sep, "/");
  }

  /** All that the node's entry is made from. It is the same whether the node was built or found unchanged. */
  sourceOf(node: Node): string {
    const result = this.#results.get(node.unique_id);
    const digest = this.project.digests.get(node.unique_id);
    if (!result) return `${digest}`;
    return `${digest}${hasRun(result)}${result.node === node ? "" : JSON.stringify(result.node)}${result.compiled}${result.overloads ?? ""}`;
  }

  /** A result's node may say more than the parsed one: where an audit's failures are stored, or what a foreign key names. */
  entryOf(node: Node): JsonObject {
    const result = this.#results.get(node.unique_id);
    const entry = manifestEntry(result?.node ?? node, this.origin.startedAt);
    if (node.resource_type === "seed") Object.assign(entry, { root_path: this.#packageFolder(node) });
    if (!result) return entry;
    if ("raw_code" in node && hasRun(result)) Object.assign(entry, { build_path: this.#path("run", node) });
    const isSnapshot = node.resource_type === "snapshot";
    if ("language" in node && result.compiled !== undefined) {
      Object.assign(entry, {
        compiled: true,
        compiled_code: result.compiled,
        compiled_path: isSnapshot ? null : this.#path("compiled", node),
        extra_ctes_injected: true,
        extra_ctes: this.#ctesOf(node),
      });
    }
    if (node.resource_type === "function" && result.overloads)
      Object.assign(entry, {
        overloads: node.overloads?.map((each, at) => ({ ...each, compiled_body: result.overloads?.[at] })),
      });
    if (!this.decisions || !result.action) return entry;
    const { fingerprint = null } = result.action;
    const reasons = result.action.reasons.map(reasonText).map(this.origin.mask);
    const meta = { ...node.meta, whorl: { decision: actionWord(result.action), reasons, fingerprint } };
    return entry.meta ? { ...entry, meta } : { ...entry, config: { ...node.config, meta } };
  }

  #path(kind: "compiled" | "run", node: Node): string {
    return `${this.#folder}/${kind}/${sqlPath(node, this.origin)}`;
  }

  #packageFolder({ whorl, original_file_path: file }: Node): string {
    return join(this.project.dir, whorl.file.endsWith(file) ? whorl.file.slice(0, -file.length) : "", ".");
  }

  /** The ephemeral models that the node reads, of those that this command compiled by themselves. */
  #ctesOf(node: Node): JsonObject[] {
    const parents = nodesIn(this.project, node.depends_on.nodes).filter(isEphemeral);
    return parents.flatMap(({ unique_id: id, name }) => {
      const sql = this.#results.get(id)?.compiled;
      return sql === undefined ? [] : { id, sql: ` __dbt__cte__${name} as (\n${sql}\n)` };
    });
  }
}

function hasRun({ node, code, executed }: NodeResult): boolean {
  return node.resource_type !== "operation" && (code === UNCHANGED || Boolean(executed?.length));
}

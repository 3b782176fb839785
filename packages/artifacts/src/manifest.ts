// manifest.json: the parsed project, as dbt and the tools around it read it.
import { createHash } from "node:crypto";
import { join } from "node:path";
import {
  type Cache,
  type Edges,
  graphOf,
  type Hash,
  isObject,
  type JsonObject,
  type Macro,
  type Node,
  type NodeResult,
  type Project,
} from "@whorl/core";
import { type Part, type PartIndex, replaceParts } from "./file-parts.ts";
import { type ArtifactFormat, badArtifact, blocksOf, fileStamp, readArtifact } from "./files.ts";
import { dbtNodes, isDbtNode, manifestEntry } from "./manifest-entry.ts";
import { type ArtifactContext, customEnv, isoTime, metadataOf } from "./metadata.ts";
import { NodeEntries } from "./node-entry.ts";
import { forgetSqlFiles } from "./sql-files.ts";

const FORMAT: ArtifactFormat = {
  file: "manifest.json",
  schema: "manifest",
  oldest: 10,
  newest: 12,
  writtenBy: "whorl parse",
};

/** Types that are not listed go under `nodes`. */
const SECTIONS: Readonly<Record<string, string>> = {
  source: "sources",
  exposure: "exposures",
  metric: "metrics",
  semantic_model: "semantic_models",
  saved_query: "saved_queries",
  unit_test: "unit_tests",
  function: "functions",
};
const SECTION_NAMES = ["nodes", ...Object.values(SECTIONS)];

export interface ManifestOptions {
  /** Their compiled SQL goes in. Without any, a manifest that holds an earlier run's is good enough. */
  readonly results: readonly NodeResult[];
  /** `build --manifest`: each result's decision goes in too. */
  readonly decisions: boolean;
  readonly cache: Cache;
  readonly hash: Hash;
}

export interface SavedManifest {
  /** Every enabled node of any type, by unique id. */
  readonly nodes: ReadonlyMap<string, JsonObject>;
  readonly macros: ReadonlyMap<string, JsonObject>;
  /** Whether dbt 1.12 or later wrote it, which keeps config unrendered unless a flag says otherwise. */
  readonly isAsWrittenByDefault: boolean;
}

interface Written extends PartIndex {
  /** Stands for all that the manifest says, compiled SQL aside. */
  readonly project: string;
}

function metadataText(origin: ArtifactContext, project: Project): string {
  return origin.dataMask.json({
    ...metadataOf(FORMAT, origin),
    project_name: project.name,
    project_id: createHash("md5").update(project.name).digest("hex"),
    user_id: null,
    send_anonymous_usage_stats: false,
    adapter_type: project.target.type,
    quoting: { ...project.quoting, column: null },
    run_started_at: isoTime(origin.startedAt),
  });
}

/** The members of a JSON object, without its braces. */
function members<T>(
  { dataMask }: ArtifactContext,
  items: Iterable<[string, T]>,
  entryOf: (item: T) => unknown,
): string {
  return Array.from(items, ([key, item]) => `${JSON.stringify(key)}:${dataMask.json(entryOf(item))}`).join();
}

/** All that follows the nodes. */
function closingText(origin: ArtifactContext, project: Project, own: readonly Node[]): string {
  const { json } = origin.dataMask;
  const { parents, children } = graphOf(dbtNodes(project));
  const entryOf = (node: Node | Macro): JsonObject => manifestEntry(node, origin.startedAt);
  const sorted = (edges: Edges): string =>
    json(Object.fromEntries(Array.from(edges, ([id, ids]) => [id, ids.toSorted()])));
  const disabled = grouped(project.disabled.filter(isDbtNode), (node) => node.unique_id);
  const groups = grouped(own, (node) => node.group);
  return [
    `,"macros":{${members(origin, project.macros, entryOf)}}`,
    `,"docs":${json(project.docs)},"groups":${json(project.groups)},"selectors":${json(project.selectors)}`,
    `,"disabled":{${members(origin, disabled, (list) => list.map(entryOf))}}`,
    `,"parent_map":${sorted(parents)},"child_map":${sorted(children)}`,
    `,"group_map":{${members(origin, groups, (list) => list.map((node) => node.unique_id))}}}`,
  ].join("");
}

/** Each block of nodes is a part with a key, so that an edit costs one block. */
function partsOf(origin: ArtifactContext, project: Project, { results, decisions, hash }: ManifestOptions): Part[] {
  const entries = new NodeEntries(origin, project, results, decisions);
  const own = [...dbtNodes(project).values()];
  const byType = grouped(own, (node) => SECTIONS[node.resource_type] ?? "nodes");
  const plain = (text: string): Part => ({ text: () => text });
  const partOf = (block: readonly Node[]): Part => {
    const sources = block.map((node) => entries.sourceOf(node));
    const entryOf = (node: Node): JsonObject => entries.entryOf(node);
    return {
      key: hash(
        [project.dir, origin.dir, origin.snapshotFolders, decisions && origin.invocationId, ...sources].join("\0"),
      ),
      text: () => members(origin, new Map(block.map((node) => [node.unique_id, node])), entryOf),
    };
  };
  return [
    { text: () => `{"metadata":${metadataText(origin, project)}` },
    ...SECTION_NAMES.flatMap((name) => [
      plain(`,"${name}":{`),
      ...blocksOf(byType.get(name) ?? []).flatMap((block, at) => [plain(at > 0 ? "," : ""), partOf(block)]),
      plain("}"),
    ]),
    { text: () => closingText(origin, project, own) },
  ];
}

function grouped(nodes: readonly Node[], keyOf: (node: Node) => string | null | undefined): Map<string, Node[]> {
  const groups = new Map<string, Node[]>();
  for (const node of nodes) {
    const key = keyOf(node);
    if (key) groups.get(key)?.push(node) ?? groups.set(key, [node]);
  }
  return groups;
}

/** Leaves the file alone while it is the one that was last written, and would say the same. */
export function writeManifest(origin: ArtifactContext, project: Project, options: ManifestOptions): void {
  const { results, decisions, cache } = options;
  const path = join(origin.dir, FORMAT.file);
  const described = JSON.stringify([project.digest, customEnv(origin), decisions && origin.invocationId]);
  const kept = cache.get<Written>("manifest", FORMAT.file);
  const last = kept?.file === fileStamp(path) ? kept : undefined;
  // If dbt or a command without the cache wrote the manifest, it may have replaced the SQL files too.
  if (!last) forgetSqlFiles(cache);
  const isCurrent = last?.project === described;
  if (isCurrent && results.length === 0) return;
  const parts = partsOf(origin, project, options);
  if (isCurrent && parts.flatMap(({ key }) => key ?? []).join() === last.parts.map(([key]) => key).join()) return;
  cache.set<Written>("manifest", FORMAT.file, {
    ...replaceParts(path, parts, last, origin.dataMask.text),
    project: described,
  });
}

export function readManifest(dir: string): SavedManifest {
  const path = join(dir, FORMAT.file);
  const manifest = readArtifact(path, FORMAT);
  if (!isObject(manifest.nodes)) throw badArtifact(path, FORMAT, "has no nodes");
  const entriesOf = (section: string): [string, JsonObject][] =>
    Object.entries(manifest[section] ?? {}).filter((pair): pair is [string, JsonObject] => isObject(pair[1]));
  const macros = new Map(entriesOf("macros"));
  const { dbt_version: version } = isObject(manifest.metadata) ? manifest.metadata : { dbt_version: "" };
  // Only dbt lists its own macros.
  const isAsWrittenByDefault = macros.has("macro.dbt.statement") && !/^1\.(\d|10|11)\./.test(String(version));
  return { nodes: new Map(SECTION_NAMES.flatMap(entriesOf)), macros, isAsWrittenByDefault };
}

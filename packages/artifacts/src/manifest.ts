// manifest.json: the parsed project, as dbt and the tools around it read it.
import { createHash } from "node:crypto";
import { join } from "node:path";
import {
  actionWord,
  type Cache,
  graphOf,
  type Hash,
  isObject,
  type JsonObject,
  type Node,
  type NodeResult,
  type Project,
  reasonText,
} from "@whorl/core";
import { type ArtifactFormat, badArtifact, fileStamp, joined, readArtifact, replaceFile } from "./files.ts";
import { manifestEntry } from "./manifest-entry.ts";
import { type ArtifactContext, customEnv, isoTime, metadataOf } from "./metadata.ts";
import { forgetSqlFiles, sqlPath } from "./sql-files.ts";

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
}

interface Written {
  readonly project: string;
  readonly compiled: string;
  readonly file: string;
}

/** dbt's schema has no place for tasks and assets. */
function isDbtNode(node: Node): boolean {
  return node.resource_type !== "task" && node.resource_type !== "asset";
}

function withResult(
  node: Node,
  result: NodeResult | undefined,
  decisions: boolean,
  origin: ArtifactContext,
): JsonObject {
  const entry = manifestEntry(node);
  if (result?.compiled !== undefined && "language" in node) {
    const compiled_path = `${origin.dir.split(/[/\\]/).at(-1)}/compiled/${sqlPath(node)}`;
    Object.assign(entry, { compiled: true, compiled_code: result.compiled, compiled_path });
  }
  if (!decisions || !result?.action) return entry;
  const { fingerprint = null } = result.action;
  const reasons = result.action.reasons.map(reasonText).map(origin.mask);
  const meta = { ...node.meta, whorl: { decision: actionWord(result.action), reasons, fingerprint } };
  return entry.meta ? { ...entry, meta } : { ...entry, config: { ...node.config, meta } };
}

function* manifestOf(
  origin: ArtifactContext,
  project: Project,
  { results, decisions }: ManifestOptions,
): Generator<string> {
  const { json } = origin.dataMask;
  const resultOf = new Map(results.map((result) => [result.node.unique_id, result]));
  const own = [...project.nodes.values()].filter(isDbtNode);
  const nodes = own.length === project.nodes.size ? project.nodes : new Map(own.map((node) => [node.unique_id, node]));
  const metadata = {
    ...metadataOf(FORMAT, origin),
    project_name: project.name,
    project_id: createHash("md5").update(project.name).digest("hex"),
    user_id: null,
    send_anonymous_usage_stats: false,
    adapter_type: project.target.type,
    run_started_at: isoTime(origin.startedAt),
  };
  function* section<T>(name: string, items: Iterable<[string, T]>, entryOf: (item: T) => unknown): Generator<string> {
    yield `,"${name}":{`;
    yield* joined(items, ([key, item]) => `${JSON.stringify(key)}:${json(entryOf(item))}`);
    yield "}";
  }

  yield `{"metadata":${json(metadata)}`;
  const byType = grouped(own, (node) => SECTIONS[node.resource_type] ?? "nodes");
  for (const name of SECTION_NAMES) {
    const listed = (byType.get(name) ?? []).map((node): [string, Node] => [node.unique_id, node]);
    yield* section(name, listed, (node) => withResult(node, resultOf.get(node.unique_id), decisions, origin));
  }
  yield* section("macros", project.macros, manifestEntry);
  yield `,"docs":${json(project.docs)},"groups":${json(project.groups)},"selectors":${json(project.selectors)}`;
  const disabled = grouped(project.disabled.filter(isDbtNode), (node) => node.unique_id);
  yield* section("disabled", disabled, (list) => list.map(manifestEntry));
  const { parents, children } = graphOf(nodes);
  yield* section("parent_map", parents, (ids) => ids);
  yield* section("child_map", children, (ids) => ids);
  const members = grouped(own, (node) => node.group);
  yield* section("group_map", members, (list) => list.map((node) => node.unique_id));
  yield "}";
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
  const { results, decisions, cache, hash } = options;
  const path = join(origin.dir, FORMAT.file);
  const described = JSON.stringify([project.digest, customEnv(origin), decisions && origin.invocationId]);
  // A sum, because the order in which nodes finish varies.
  const compiled = results.reduce(
    (sum, each) => sum + Number.parseInt(hash(each.node.unique_id + each.compiled).slice(0, 9), 16),
    0,
  );
  const last = cache.get<Written>("artifacts", FORMAT.file);
  const isOwn = last?.file === fileStamp(path);
  // If dbt or a command without the cache wrote the manifest, it may have replaced the SQL files too.
  if (!isOwn) forgetSqlFiles(cache);
  const current = isOwn && last.project === described;
  if (current && (results.length === 0 || last.compiled === String(compiled))) return;
  replaceFile(path, manifestOf(origin, project, options));
  cache.set<Written>("artifacts", FORMAT.file, {
    project: described,
    compiled: String(compiled),
    file: fileStamp(path),
  });
}

export function readManifest(dir: string): SavedManifest {
  const path = join(dir, FORMAT.file);
  const manifest = readArtifact(path, FORMAT);
  if (!isObject(manifest.nodes)) throw badArtifact(path, FORMAT, "has no nodes");
  const entriesOf = (section: string): [string, JsonObject][] =>
    Object.entries(manifest[section] ?? {}).filter((pair): pair is [string, JsonObject] => isObject(pair[1]));
  return { nodes: new Map(SECTION_NAMES.flatMap(entriesOf)), macros: new Map(entriesOf("macros")) };
}

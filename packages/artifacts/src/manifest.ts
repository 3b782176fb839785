// manifest.json: the parsed project, as dbt and the tools around it read it.
import { createHash } from "node:crypto";
import { join } from "node:path";
import {
  type Cache,
  createMask,
  graphOf,
  type Hash,
  isObject,
  isSecretName,
  type JsonObject,
  type Node,
  type NodeResult,
  type Project,
} from "@whorl/core";
import { badArtifact, type Format, fileStamp, readArtifact, replaceFile } from "./files.ts";
import { manifestEntry } from "./manifest-entry.ts";
import { customEnv, isoTime, metadataOf, type Origin } from "./metadata.ts";
import { sqlPath } from "./sql-files.ts";

const FORMAT: Format = { file: "manifest.json", schema: "manifest", oldest: 10, newest: 12, writtenBy: "whorl parse" };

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

function withResult(node: Node, result: NodeResult | undefined, decisions: boolean, origin: Origin): JsonObject {
  let entry = manifestEntry(node);
  if (result?.compiled !== undefined && "language" in node) {
    const compiled_path = `${origin.dir.split(/[/\\]/).at(-1)}/compiled/${sqlPath(node)}`;
    entry = { ...entry, compiled: true, compiled_code: origin.mask(result.compiled), compiled_path };
  }
  if (!decisions || !result?.verdict) return entry;
  const { action, reasons, fingerprint = null } = result.verdict;
  const meta = { ...node.meta, whorl: { decision: action, reasons: reasons.map(origin.mask), fingerprint } };
  return entry.meta ? { ...entry, meta } : { ...entry, config: { ...node.config, meta } };
}

function manifestOf(origin: Origin, project: Project, { results, decisions }: ManifestOptions): unknown {
  const nodes = new Map([...project.nodes].filter(([, node]) => isDbtNode(node)));
  const resultOf = new Map(results.map((result) => [result.node.unique_id, result]));
  const sections: Record<string, Record<string, JsonObject>> = Object.fromEntries(
    SECTION_NAMES.map((name) => [name, {}]),
  );
  const members = new Map<string, string[]>();
  for (const [id, node] of nodes) {
    const section = sections[SECTIONS[node.resource_type] ?? "nodes"] ?? {};
    section[id] = withResult(node, resultOf.get(id), decisions, origin);
    if (node.group) members.get(node.group)?.push(id) ?? members.set(node.group, [id]);
  }
  const disabled: Record<string, JsonObject[]> = {};
  for (const node of project.disabled.filter(isDbtNode)) {
    disabled[node.unique_id] = [...(disabled[node.unique_id] ?? []), manifestEntry(node)];
  }
  const { parents, children } = graphOf(nodes);
  return {
    metadata: {
      ...metadataOf(FORMAT, origin),
      project_name: project.name,
      project_id: createHash("md5").update(project.name).digest("hex"),
      user_id: null,
      send_anonymous_usage_stats: false,
      adapter_type: project.target.type,
      run_started_at: isoTime(origin.startedAt),
    },
    ...sections,
    macros: Object.fromEntries([...project.macros].map(([id, macro]) => [id, manifestEntry(macro)])),
    docs: project.docs,
    groups: project.groups,
    selectors: project.selectors,
    disabled,
    parent_map: Object.fromEntries(parents),
    child_map: Object.fromEntries(children),
    group_map: Object.fromEntries(members),
  };
}

/** A secret variable's value can reach a node's config, so where there is one, every text is searched for it. */
function serialize(manifest: unknown, { env }: Origin): string {
  if (!Object.keys(env).some((name) => isSecretName(name, env))) return JSON.stringify(manifest);
  const mask = createMask(env);
  return JSON.stringify(manifest, (_key, value: unknown) => (typeof value === "string" ? mask(value) : value));
}

/** Leaves the file alone while it is the one that was last written, and would say the same. */
export function writeManifest(origin: Origin, project: Project, options: ManifestOptions): void {
  const { results, decisions, cache, hash } = options;
  const path = join(origin.dir, FORMAT.file);
  const described = JSON.stringify([project.digest, customEnv(origin), decisions && origin.invocationId]);
  // A sum, because the order in which nodes finish varies.
  const compiled = results.reduce(
    (sum, each) => sum + Number.parseInt(hash(each.node.unique_id + each.compiled).slice(0, 9), 16),
    0,
  );
  const last = cache.get<Written>("artifacts", FORMAT.file);
  const current = last?.project === described && last.file === fileStamp(path);
  if (current && (results.length === 0 || last.compiled === String(compiled))) return;
  replaceFile(path, serialize(manifestOf(origin, project, options), origin));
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

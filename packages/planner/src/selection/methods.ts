// Every selector method: from a criterion to a test that a node passes or not.
import { canonicalJson, isObject, type Json, type Node, type Project, type ResourceType } from "@whorl/core";
import { byFile, byFqn, byPath, bySource, byTypeAndName, type NodeTest } from "./by-name.ts";
import { type Criterion, oneOf } from "./spec.ts";
import { wildcard } from "./wildcard.ts";

/** What the methods that look back need. Each is asked for only when a criterion uses it, and throws when it is missing. */
export interface History {
  /** The test for `state:VALUE`. */
  state(value: string): NodeTest;
  /** The last run's status of each node. */
  statuses(): ReadonlyMap<string, string>;
  /** Each source's latest load, as an ISO time: in the saved sources.json, and in the current one. */
  loadTimes(): { readonly before: ReadonlyMap<string, string>; readonly now: ReadonlyMap<string, string> };
}

export const RESOURCE_TYPES: readonly ResourceType[] = [
  "model",
  "seed",
  "snapshot",
  "source",
  "test",
  "unit_test",
  "analysis",
  "operation",
  "exposure",
  "metric",
  "semantic_model",
  "saved_query",
  "function",
  "task",
  "asset",
];

const NAMED_TYPES = ["exposure", "metric", "semantic_model", "saved_query", "unit_test", "function"] as const;
const STATUSES = [
  "success",
  "error",
  "skipped",
  "pass",
  "warn",
  "fail",
  "no-op",
  "reused",
  "partial success",
  "runtime error",
];
const METHODS = [
  ...([
    "fqn",
    "tag",
    "path",
    "file",
    "package",
    "config",
    "source",
    "resource_type",
    "test_type",
    "test_name",
  ] as const),
  ...(["group", "access", "version", "state", "result", "source_status", "selector"] as const),
  ...NAMED_TYPES,
];

function byConfig(keys: readonly string[], wanted: Json): NodeTest {
  const folded = String(wanted).toLowerCase();
  const anyCase = keys.join(".") === "severity";
  const equals = (value: Json | undefined): boolean => {
    if (typeof value === "boolean" || anyCase) return String(value).toLowerCase() === folded;
    return typeof wanted === "object" ? canonicalJson(value) === canonicalJson(wanted) : value === wanted;
  };
  // dbt's hooks are spelled with a hyphen in the config, and with an underscore in a selector.
  const path = keys.map((key, index) => (index === 0 ? key.replace(/^(pre|post)_hook$/, "$1-hook") : key));
  return (node) => {
    if (NAMED_TYPES.some((type) => type === node.resource_type)) return false;
    const value = path.reduce<Json | undefined>((at, key) => (isObject(at) ? at[key] : undefined), node.config);
    return Array.isArray(value) ? value.some(equals) : equals(value);
  };
}

function byTestType(value: string): NodeTest {
  const type = oneOf("test type", value === "schema" ? "generic" : value, ["unit", "data", "generic", "singular"]);
  if (type === "unit") return (node) => node.resource_type === "unit_test";
  return (node) =>
    node.resource_type === "test" && (type === "data" || Boolean(node.test_metadata) === (type === "generic"));
}

function byVersion(value: string): NodeTest {
  const wanted = oneOf("kind of version", value, ["latest", "prerelease", "old", "none"]);
  return (node) => {
    if (node.resource_type !== "model") return false;
    if (node.version === null) return wanted === "none";
    const [own, latest] = [String(node.version), String(node.latest_version)];
    const numeric = Number(own) - Number(latest);
    const older = Number.isNaN(numeric) ? own < latest : numeric < 0;
    return wanted === (own === latest ? "latest" : older ? "old" : "prerelease");
  };
}

function byFreshness(value: string, history: History): NodeTest {
  oneOf("source status", value, ["fresher"]);
  const { before, now } = history.loadTimes();
  return ({ unique_id: id }) => {
    const [earlier, later] = [before.get(id), now.get(id)];
    return later !== undefined && (earlier === undefined || Date.parse(later) > Date.parse(earlier));
  };
}

function testNameOf(node: Node): string | undefined {
  if (node.resource_type === "unit_test") return node.name;
  return node.resource_type === "test" ? node.test_metadata?.name : undefined;
}

export interface Surroundings {
  readonly project: Project;
  readonly history: History;
  /** Whether the root project has this file or folder. */
  exists(path: string): boolean;
}

/** `selectedBy` gives the unique ids that the selectors of this name, or pattern, select. */
export function nodeTestOf(
  criterion: Criterion,
  { project, history, exists }: Surroundings,
  selectedBy: (pattern: string) => ReadonlySet<string>,
): NodeTest {
  const value = String(criterion.value);
  const method = oneOf("selector method", criterion.method, METHODS);
  const matching = (textOf: (node: Node) => Json | undefined, pattern: string = value): NodeTest => {
    const matches = wildcard(pattern);
    return (node) => [textOf(node)].flat().some((text) => typeof text === "string" && matches(text));
  };
  switch (method) {
    case "fqn":
      return byFqn(value);
    case "path":
      return byPath(value, project, exists);
    case "file":
      return byFile(value);
    case "source":
      return bySource(value);
    case "tag":
      return matching((node) => node.tags);
    case "package":
      return matching((node) => node.package_name, value === "this" ? project.name : value);
    case "group":
      return matching((node) => node.config.group);
    case "test_name":
      return matching(testNameOf);
    case "config":
      return byConfig(criterion.keys, criterion.value);
    case "access":
      return (node) => node.resource_type === "model" && node.access === value;
    case "version":
      return byVersion(value);
    case "test_type":
      return byTestType(value);
    case "resource_type":
      return matching((node) => node.resource_type, oneOf("resource type", value, RESOURCE_TYPES));
    case "state":
      return history.state(value);
    case "result": {
      const [status, statuses] = [oneOf("status", value, STATUSES), history.statuses()];
      return (node) => statuses.get(node.unique_id) === status;
    }
    case "selector": {
      const ids = selectedBy(value);
      return (node) => ids.has(node.unique_id);
    }
    case "source_status":
      return byFreshness(value, history);
    default:
      return byTypeAndName(method, value);
  }
}

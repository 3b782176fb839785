// What the page says of a node in a line each: its kind, its place in the tree, and its settings.
import {
  type FunctionNode,
  isObject,
  type Json,
  type Macro,
  type Node,
  type Overload,
  ownerOf,
  ownerText,
} from "@whorl/core";
import type { DocsEntry } from "./site.ts";

/** Keys of a node or of its config, and what the page calls them. */
const LABELS: Readonly<Record<string, string>> = {
  relation_name: "Relation",
  incremental_strategy: "Strategy",
  strategy: "Strategy",
  unique_key: "Unique key",
  cursor: "Cursor",
  event_time: "Event time",
  severity: "Severity",
  where: "Where",
  group: "Group",
  version: "Version",
  deprecation_date: "Deprecated",
  loader: "Loader",
  load: "Load",
  loaded_at_field: "Loaded at",
  label: "Label",
  owner: "Owner",
  maturity: "Maturity",
  url: "URL",
  volatility: "Volatility",
  script: "Script",
  output: "Output",
};

function textOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  if (!isObject(value)) return String(value ?? "");
  return Object.entries(value)
    .flatMap(([key, inner]) => (textOf(inner) ? `${key}: ${textOf(inner)}` : []))
    .join(", ");
}

function signaturesOf(node: FunctionNode): [string, string][] {
  const text = ({ arguments: given, returns }: Pick<Overload, "arguments" | "returns">): string => {
    const list = given.map(
      ({ name, data_type, default_value: value }) => `${name} ${data_type}${value === null ? "" : ` = ${value}`}`,
    );
    return `${node.alias}(${list.join(", ")}) → ${(returns ?? node.returns).data_type}`;
  };
  return [
    ["Signature", text(node)],
    ...(node.overloads ?? []).map((each): [string, string] => [`Overload ${each.defined_in}`, text(each)]),
  ];
}

export function ownerTextOf(node: Node): string | undefined {
  const owner = ownerOf(node);
  return owner && ownerText(owner);
}

export function factsOf(node: Node): DocsEntry["facts"] {
  const own = new Map<string, Json | undefined>(Object.entries(node)).set("owner", ownerTextOf(node));
  const model = node.resource_type === "model" ? node : undefined;
  const facts: [string, Json | undefined][] = [
    ...Object.entries(LABELS).map(([key, label]): [string, Json | undefined] => [
      label,
      own.get(key) ?? node.config[key],
    ]),
    ...(node.resource_type === "function" ? signaturesOf(node) : []),
    ["Access", model?.access === "protected" ? null : model?.access],
    ["Contract", model?.contract.enforced ? "enforced" : null],
    ...Object.entries({ ...(isObject(node.config.meta) ? node.config.meta : {}), ...node.meta }),
  ];
  return facts.flatMap(([label, value]) => (textOf(value) ? [[label, textOf(value)] as const] : []));
}

export function kindOf(node: Node): string {
  if (node.resource_type === "test") return node.test_metadata?.name ?? "audit";
  if (node.resource_type === "operation") return "hook";
  return node.resource_type === "model" ? (node.config.materialized ?? "model") : node.resource_type.replace("_", " ");
}

export function folderOf(item: Node | Macro, project: string): DocsEntry["folder"] {
  const hidden = ["docs" in item && item.docs, "config" in item && item.config.docs].some(
    (each) => isObject(each) && each.show === false,
  );
  const type = item.resource_type;
  if (hidden || type === "test" || type === "unit_test") return undefined;
  const home = item.package_name === project ? [] : ["packages", item.package_name];
  if (item.resource_type === "source") return [...home, "sources", item.source_name];
  if (type === "operation") return [...home, "hooks"];
  if (type === "exposure" || type === "metric" || type === "semantic_model") return [...home, `${type}s`];
  return [...home, ...item.original_file_path.split("/").slice(0, -1)];
}

// `whorl ls`: prints what a selection means. Its standard output is only the list, so that it can be piped.
import { badUsage, isObject, type Json, type JsonObject, labelOf, type Node, type ResourceType } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { CHOOSING_FLAGS, SELECTION_FLAGS } from "../flags/shared.ts";

/** These are selected by a method of their own name, and the rest by their fqn. */
const PREFIXED: readonly ResourceType[] = [
  "source",
  "exposure",
  "metric",
  "semantic_model",
  "saved_query",
  "unit_test",
];
const USUAL_KEYS =
  "name resource_type package_name original_file_path unique_id alias source_name config tags depends_on";

function selectorOf(node: Node): string {
  if (!PREFIXED.includes(node.resource_type)) return node.fqn.join(".");
  return `${node.resource_type}:${node.package_name}.${labelOf(node)}`;
}

function withKeys(entry: JsonObject, keys: readonly string[]): JsonObject {
  const at = (path: string): Json | undefined =>
    path.split(".").reduce<Json | undefined>((value, key) => (isObject(value) ? value[key] : undefined), entry);
  return Object.fromEntries(keys.map((key) => [key, at(key)]));
}

export const ls = defineCommand({
  name: "ls",
  aliases: ["list"],
  describe: "List the selected nodes",
  options: {
    ...CHOOSING_FLAGS,
    // Like dbt's, it only warns that --selector overrides --select and --exclude: a list changes nothing.
    selector: { ...CHOOSING_FLAGS.selector, conflicts: [] },
    "indirect-selection": SELECTION_FLAGS["indirect-selection"],
    "defer-to": { type: "string", describe: "The target that state: compares with, instead of --state" },
    output: { type: "string", choices: ["selector", "name", "path", "json"], describe: "What to print of each node" },
    "output-keys": { type: "list", describe: "Print JSON with these keys, such as name or config.materialized" },
  },
  async run({ args, call, printer }): Promise<void> {
    const { models, outputKeys, output = outputKeys ? "json" : "selector" } = args;
    if (models && (args.select || args.resourceType)) {
      throw badUsage(
        "--models cannot be used with --select or --resource-type.",
        "It means --resource-type model --select.",
      );
    }
    const { list } = await import("@whorl/workspace/list");
    const { manifestEntry } = await import("@whorl/artifacts");
    const keys = (outputKeys?.join(" ").trim() || USUAL_KEYS).split(/[\s,]+/);
    if (output !== "json" && outputKeys) {
      throw badUsage(`--output-keys chooses the keys of JSON, so it cannot be used with --output ${output}.`);
    }
    const show = (node: Node): string => {
      const parents = node.resource_type === "model" && { direct_parents: node.depends_on.nodes };
      if (output === "json") return JSON.stringify(withKeys({ ...manifestEntry(node), ...parents }, keys));
      if (output === "path") return node.original_file_path;
      return output === "name" ? labelOf(node) : selectorOf(node);
    };
    printer.reserveOutput();
    const lines = (await list(call, models !== undefined)).map(show);
    if (printer.json) for (const line of lines) printer.data(line);
    else if (lines.length > 0) printer.data(lines.join("\n"));
  },
});

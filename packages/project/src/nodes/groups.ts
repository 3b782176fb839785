// Groups, and the check that every node's group is one of them.
import { didYouMean, type JsonObject, type Node } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import type { Properties } from "../files/properties.ts";
import type { Parse } from "../parse-context.ts";
import { metaOf } from "./columns.ts";
import type { Docs } from "./docs.ts";

type Groups = Record<string, JsonObject>;

export function ownerOf(entry: Entry): JsonObject {
  const owner: JsonObject = { email: null, name: null, ...entry.data("owner") };
  return owner.name || owner.email ? owner : entry.fail("owner", "'owner' needs a 'name' or an 'email'");
}

/** By unique id, in the manifest's shape. */
export function readGroups({ problems }: Parse, properties: Properties, docs: Docs): Groups {
  const groups: Groups = {};
  problems.each(properties.groups, ({ pkg, source, name, entry }) => {
    const unique_id = `group.${pkg.name}.${name}`;
    if (unique_id in groups) entry.fail("name", `Two groups are named '${name}'`);
    groups[unique_id] = {
      name,
      resource_type: "group",
      package_name: pkg.name,
      path: source.path,
      original_file_path: source.original,
      unique_id,
      owner: ownerOf(entry),
      description: docs.describe(pkg, entry).description || null,
      config: { meta: metaOf(entry) },
    };
  });
  return groups;
}

export function checkGroups({ problems }: Parse, nodes: readonly Node[], groups: Groups): void {
  const names = new Set(Object.values(groups).map(({ name }) => String(name)));
  for (const { group, name, config, whorl } of nodes) {
    // A generic audit has its subject's group, which is reported there.
    if (!group || names.has(group) || config.group !== group) continue;
    problems.report("UNKNOWN_GROUP", `'${name}' is in the group '${group}', which is not declared`, {
      place: whorl,
      hint: didYouMean(group, names) ?? "Declare it under 'groups:' in a property file.",
    });
  }
}

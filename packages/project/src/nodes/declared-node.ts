// What the nodes that exist only in a property file have in common.
import type { DescriptiveNode, ResourceType } from "@whorl/core";
import { layerOf } from "../config/project-config.ts";
import { resolveConfig } from "../config/resolve-config.ts";
import type { TemplateSubject } from "../context/setup.ts";
import type { Entry } from "../files/entry.ts";
import { type Declared, fqnOf } from "../files/properties.ts";
import type { Parse } from "../parse-context.ts";
import type { Findings } from "../render/inspector.ts";
import { metaOf, tagsOf } from "./columns.ts";
import type { Docs } from "./docs.ts";
import { inspectCall, joinFindings } from "./mentions.ts";
import { labelsOf } from "./placement.ts";

export type DeclaredNode<T extends ResourceType> = Omit<DescriptiveNode, "resource_type"> & {
  readonly resource_type: T;
};

export function declaredNode<T extends ResourceType>(
  parse: Parse,
  type: T,
  declared: Declared,
  docs: Docs,
  fqn?: readonly string[],
): DeclaredNode<T> {
  const { pkg, source, name, entry } = declared;
  const request = { type, pkg, fqn: fqn ?? fqnOf(pkg, source.path, name), properties: layerOf(entry) };
  const configured = resolveConfig(parse, request);
  const { tags, meta, group } = labelsOf(configured.config, tagsOf(entry));
  return {
    name,
    resource_type: type,
    package_name: pkg.name,
    path: source.path,
    original_file_path: source.original,
    unique_id: `${type}.${pkg.name}.${name}`,
    fqn: request.fqn,
    description: docs.describe(pkg, entry).description,
    ...configured,
    tags: tags.toSorted(),
    meta: { ...meta, ...metaOf(entry) },
    ...(group !== null && { group }),
    depends_on: { macros: [], nodes: [] },
    whorl: { file: source.file, line: entry.place.line ?? 1 },
  };
}

/** What the calls under `key` name: one call, or a list of them. */
export function callsUnder(parse: Parse, node: TemplateSubject, entry: Entry, key: string): Findings {
  const found = parse.problems.each(entry.texts(key).entries(), ([index, call]) => {
    const whorl = { ...node.whorl, line: entry.placeOf(key, index).line ?? node.whorl.line };
    return inspectCall(parse, { ...node, whorl }, call);
  });
  return joinFindings(found);
}

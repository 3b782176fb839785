// Carries a parse past edits that change a model's text and nothing else about it, which most edits are.
import type { Node } from "@whorl/core";
import type { Setup } from "../context/setup.ts";
import type { PackageSources, ProjectSources } from "../files/project-sources.ts";
import { readProperties } from "../files/properties.ts";
import { Docs } from "../nodes/docs.ts";
import { readDrafts } from "../nodes/drafts.ts";
import { fileNode } from "../nodes/file-node.ts";
import { matchPatches } from "../nodes/patches.ts";
import { startParse } from "../parse-context.ts";
import type { Parsed } from "../parse-project.ts";

/** The packages with only these models, the property files that describe them, and the docs blocks. */
function narrowed(packages: readonly PackageSources[], models: readonly Node[]): PackageSources[] {
  const files = new Set(models.map(({ whorl }) => whorl.file));
  const patches = new Set(models.map((model) => "patch_path" in model && model.patch_path));
  return packages.map((pkg) => ({
    ...pkg,
    files: {
      ...pkg.files,
      ...{ snapshots: [], analyses: [], tests: [], functions: [], seeds: [] },
      models: pkg.files.models.filter(({ file }) => files.has(file)),
      properties: pkg.files.properties.filter(({ original }) => patches.has(`${pkg.name}://${original}`)),
    },
  }));
}

/** All that other nodes can depend on: the node without its text, and without what linking adds. */
function outline(node: Node): string {
  const { depends_on, whorl } = node;
  const rest = {
    raw_code: "",
    checksum: "",
    primary_key: [],
    depends_on: depends_on.macros,
    whorl: { ...whorl, line: 0 },
  };
  return JSON.stringify({ ...node, ...rest });
}

/** Parses the models in `files` alone. Undefined where one comes out otherwise than before, but for its text. */
export function withEdits(
  known: Omit<Setup, "macros">,
  sources: ProjectSources,
  parsed: Parsed,
  files: ReadonlySet<string>,
): Parsed | undefined {
  const before = parsed.nodes.filter(({ resource_type, whorl }) => resource_type === "model" && files.has(whorl.file));
  if (before.length !== files.size || parsed.warnings.some(({ place }) => place && files.has(place.file)))
    return undefined;
  // What a template prints is for the whole parse to print, should that follow.
  let printed = false;
  const emit: Setup["emit"] = (event) => {
    printed ||= event.kind !== "log" || event.level !== "debug";
  };
  const macros = new Map(parsed.macros.map((macro) => [macro.unique_id, macro]));
  const parse = startParse({ ...known, macros, emit }, { ...sources, packages: narrowed(sources.packages, before) });
  const docs = new Docs(parse);
  const properties = readProperties(parse);
  const { patched } = matchPatches(parse, readDrafts(parse, properties), properties);
  const made = parse.problems.each(patched, ({ draft, patch }) =>
    draft.type === "model" ? fileNode(parse, draft, patch && { patch, docs }) : [],
  );
  if (parse.problems.count > 0 || printed) return undefined;

  const after = new Map<Node, Node>();
  for (const old of before) {
    const node = made.find(({ unique_id }) => unique_id === old.unique_id);
    if (node?.resource_type !== "model" || outline(node) !== outline(old)) return undefined;
    after.set(old, { ...old, raw_code: node.raw_code, checksum: node.checksum, whorl: node.whorl } as Node);
  }
  return { ...parsed, nodes: parsed.nodes.map((node) => after.get(node) ?? node) };
}

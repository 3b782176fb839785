// Carries a parse past edits that change the text of models and macros, and nothing else about any node. Most edits do.
import type { Macro, Node, Warning } from "@whorl/core";
import type { Setup } from "../context/setup.ts";
import type { SourceFile } from "../files/package-files.ts";
import type { PackageSources, ProjectSources } from "../files/project-sources.ts";
import { readProperties } from "../files/properties.ts";
import { Docs } from "../nodes/docs.ts";
import { readDrafts } from "../nodes/drafts.ts";
import { fileNode } from "../nodes/file-node.ts";
import { scanMacros } from "../nodes/macros.ts";
import { matchPatches } from "../nodes/patches.ts";
import { startParse } from "../parse-context.ts";
import type { Parsed } from "../parse-project.ts";
import { Problems } from "../problems.ts";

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

/** All the macros, with those of these files read again. Undefined where a file no longer has the same ones, with the same parameters. */
function rescanned(
  { packages }: ProjectSources,
  macros: readonly Macro[],
  files: ReadonlySet<string>,
  problems: Problems,
): Macro[] | undefined {
  const edited = (list: readonly SourceFile[]): SourceFile[] => list.filter(({ file }) => files.has(file));
  const found = scanMacros(
    packages.map((pkg) => ({
      ...pkg,
      files: { ...pkg.files, macros: edited(pkg.files.macros), genericTests: edited(pkg.files.genericTests) },
    })),
    problems,
  );
  const names = (list: readonly Macro[]): string =>
    list.map(({ whorl, macro_sql }) => whorl.file + macro_sql.slice(0, macro_sql.indexOf("%}"))).join();
  if (names([...found.values()]) !== names(macros.filter(({ whorl }) => files.has(whorl.file)))) return undefined;
  return macros.map((old) => {
    const now = found.get(old.unique_id);
    return now ? { ...old, macro_sql: now.macro_sql, whorl: now.whorl } : old;
  });
}

/**
 * Parses alone the models that are in `files`, or that ran a macro which was edited there. Undefined where one comes out
 * otherwise than before, but for its text, or where such a macro was run for anything else.
 */
export function withEdits(
  known: Omit<Setup, "macros">,
  sources: ProjectSources,
  parsed: Parsed,
  files: ReadonlySet<string>,
): Parsed | undefined {
  const problems = new Problems();
  const macros = rescanned(sources, parsed.macros, files, problems);
  if (!macros) return undefined;
  const changed = new Set(macros.filter(({ macro_sql }, at) => macro_sql !== parsed.macros[at]?.macro_sql));
  const users = new Set([...changed].flatMap(({ unique_id: id }) => [...(known.observed.macroUsers.get(id) ?? [])]));
  const isTouched = ({ unique_id, whorl }: Node): boolean => users.has(unique_id) || files.has(whorl.file);
  const before = parsed.nodes.filter(isTouched);
  const modelFiles = new Set(before.map(({ whorl }) => whorl.file));
  const isAccountedFor =
    before.filter(({ unique_id }) => users.has(unique_id)).length === users.size &&
    before.length === modelFiles.size &&
    sources.packages.every(({ files: { models } }) =>
      models.every(({ file }) => !files.has(file) || modelFiles.has(file)),
    );
  const isOfEdit = ({ place }: Warning): boolean =>
    place !== undefined && (files.has(place.file) || modelFiles.has(place.file));
  if (!isAccountedFor || parsed.warnings.some(isOfEdit) || parsed.disabled.some(isTouched)) return undefined;
  if (before.some(({ resource_type }) => resource_type !== "model")) return undefined;
  // What a template prints is for the whole parse to print, should that follow.
  let printed = false;
  const emit: Setup["emit"] = (event) => {
    printed ||= event.kind !== "log" || event.level !== "debug";
  };
  const setup = { ...known, emit, macros: new Map(macros.map((macro) => [macro.unique_id, macro])) };
  const parse = startParse(setup, { ...sources, packages: narrowed(sources.packages, before) }, problems);
  const linked = macros.map((macro) => {
    const calls = changed.has(macro) && problems.attempt(() => parse.inspector.macroDependencies(macro));
    return calls ? { ...macro, depends_on: { macros: calls } } : macro;
  });
  const docs = new Docs(parse);
  const properties = readProperties(parse);
  const { patched } = matchPatches(parse, readDrafts(parse, properties), properties);
  const made = parse.problems.each(patched, ({ draft, patch }) =>
    draft.type === "model" ? fileNode(parse, draft, patch && { patch, docs }) : [],
  );
  if (parse.problems.count > 0 || problems.warnings.some(isOfEdit) || printed) return undefined;

  const after = new Map<Node, Node>();
  const byId = new Map(made.map((node) => [node.unique_id, node]));
  for (const old of before) {
    const node = byId.get(old.unique_id);
    if (node?.resource_type !== "model" || outline(node) !== outline(old)) return undefined;
    after.set(old, { ...old, raw_code: node.raw_code, checksum: node.checksum, whorl: node.whorl } as Node);
  }
  return { ...parsed, macros: linked, nodes: parsed.nodes.map((node) => after.get(node) ?? node) };
}

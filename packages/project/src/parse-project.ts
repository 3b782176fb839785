// One whole parse: from the text of a project's files to its linked nodes, or to all of its errors.
import type { JsonObject, Macro, Node, Warning } from "@whorl/core";
import type { Setup } from "./context/setup.ts";
import type { ProjectSources } from "./files/project-sources.ts";
import { readProperties } from "./files/properties.ts";
import { checkCycles } from "./graph/cycles.ts";
import { checkDuplicates } from "./graph/duplicates.ts";
import { Linker } from "./graph/linker.ts";
import { withPrimaryKeys } from "./graph/primary-keys.ts";
import { Docs } from "./nodes/docs.ts";
import { readDrafts } from "./nodes/drafts.ts";
import { readExposures, readScripts } from "./nodes/exposures.ts";
import { fileNode } from "./nodes/file-node.ts";
import { withOverloads } from "./nodes/functions.ts";
import { genericAudits } from "./nodes/generic-audits.ts";
import { checkGroups, readGroups } from "./nodes/groups.ts";
import { warnOfIdleOverrides } from "./nodes/idle-overrides.ts";
import { completeMacros, scanMacros } from "./nodes/macros.ts";
import { matchPatches } from "./nodes/patches.ts";
import { readSourceTables } from "./nodes/sources.ts";
import { readUnitTests } from "./nodes/unit-tests.ts";
import { startParse, type Unlinked } from "./parse-context.ts";
import { Problems } from "./problems.ts";
import { createYamlRenderer } from "./render/yaml-renderer.ts";
import { checkSemanticLayer } from "./semantic/checks/check-layer.ts";
import { readSemanticLayer } from "./semantic/layer.ts";
import { readSelectors } from "./settings/selectors.ts";
import { warnOfIdleConfig, warnOfUnusedPaths } from "./warnings/idle-config.ts";
import { checkNames } from "./warnings/names.ts";

/** Plain JSON, so that it can be cached. */
export interface Parsed {
  readonly nodes: readonly Node[];
  readonly disabled: readonly Node[];
  readonly macros: readonly Macro[];
  readonly docs: Readonly<Record<string, JsonObject>>;
  readonly groups: Readonly<Record<string, JsonObject>>;
  readonly selectors: Readonly<Record<string, JsonObject>>;
  readonly warnings: readonly Warning[];
}

export function parseProject(known: Omit<Setup, "macros">, sources: ProjectSources): Parsed {
  const problems = new Problems();
  // A template's warnings are kept with the parse, so that a cached one gives them too.
  const emit: Setup["emit"] = (event) => (event.kind === "warning" ? problems.warnings.push(event) : known.emit(event));
  const parse = startParse({ ...known, emit, macros: scanMacros(sources.packages, problems) }, sources, problems);
  const docs = new Docs(parse);

  const before = problems.count;
  const properties = readProperties(parse);
  const groups = readGroups(parse, properties, docs);
  const tables = readSourceTables(parse, properties, docs);
  const { patched, audited } = matchPatches(parse, readDrafts(parse, properties), properties);
  const ofModels = patched.flatMap(({ draft, patch }) => (draft.type === "model" && patch) || []);
  const semantic = readSemanticLayer(parse, properties, new Set(ofModels), docs);
  // What an unreadable property file declares is unknown, so its absence is no further error.
  const allDeclared = problems.count === before;

  const macros = completeMacros(parse, properties, docs);
  const inFiles = problems.each(patched, ({ draft, patch }) => fileNode(parse, draft, patch && { patch, docs }));
  const found: Unlinked[] = [
    ...withOverloads(parse, inFiles, properties.functions, docs),
    ...tables.nodes,
    ...genericAudits(parse, [...audited, ...tables.audited], docs),
    ...readExposures(parse, properties, docs),
    ...readScripts(parse, properties, docs),
    ...[...semantic.models, ...semantic.metrics, ...semantic.queries].map(({ node }) => node),
  ];
  const linker = new Linker(parse, found, allDeclared);
  const all = [...found.map((node) => linker.link(node)), ...readUnitTests(parse, properties, docs, linker)];
  const nodes = all.filter((node) => node.config.enabled);
  const disabled = all.filter((node) => !node.config.enabled);
  checkDuplicates(parse, nodes);
  checkCycles(parse, nodes);
  if (allDeclared) checkGroups(parse, nodes, groups);
  // It needs the whole layer, so any other fault would bring false ones after it.
  if (problems.count === 0) checkSemanticLayer(parse, semantic, nodes);
  checkNames(parse, nodes);
  warnOfIdleConfig(parse, nodes);
  warnOfUnusedPaths(parse, disabled);
  warnOfIdleOverrides(parse);
  const renderer = createYamlRenderer(known, { target: known.target, fileVars: sources.settings.root.fileVars });
  const selectors = problems.attempt(() => readSelectors(sources.selectors, renderer, problems)) ?? {};
  problems.throwErrors();

  const { warnings } = problems;
  return { nodes: withPrimaryKeys(nodes, disabled), disabled, macros, docs: docs.blocks, groups, selectors, warnings };
}

// Property files: the named entries that each of their top-level keys lists, with their Jinja rendered.
import { varsFor } from "../context/vars.ts";
import type { Package, Parse } from "../parse-context.ts";
import { createYamlRenderer, type YamlScope } from "../render/yaml-renderer.ts";
import { checkProjectFile, checkPropertyFile } from "../warnings/keys.ts";
import { deprecatedProjectKeys } from "../warnings/settings.ts";
import { type Entry, type KeyPath, readMapping } from "./entry.ts";
import { type SourceFile, textOf } from "./package-files.ts";

const SECTIONS = [
  "models",
  "seeds",
  "snapshots",
  "analyses",
  "data_tests",
  "functions",
  "macros",
  "sources",
  "unit_tests",
  "exposures",
  "groups",
  "metrics",
  "semantic_models",
  "saved_queries",
  "tasks",
  "assets",
] as const;

export type Section = (typeof SECTIONS)[number];

export interface Declared {
  readonly pkg: Package;
  readonly source: SourceFile;
  readonly name: string;
  readonly entry: Entry;
}

export type Properties = Readonly<Record<Section, readonly Declared[]>>;

/** These are rendered later, in a context that has more: `doc`, `ref`, `this`. */
const LATER = /^(description|tests|data_tests|loaded_at_query|data_version|\+?(pre|post)[-_]hook)$/;

function isDeferred(section: Section, path: KeyPath): boolean {
  const key = String(path.at(-1));
  if (section === "unit_tests") return path.length === 1 && key === "description";
  // The semantic layer's filters are in a template language of their own.
  const inMetric = section === "metrics" || (section === "models" && path[0] === "metrics");
  if (key === "filter" ? inMetric : key === "where" && section === "saved_queries") return true;
  return LATER.test(key);
}

/** What the Jinja in a package's property files can see. */
export function propertyScope({ setup }: Parse, pkg: Package): YamlScope {
  return { target: setup.target, projectName: setup.projectName, vars: varsFor(setup, pkg.name) };
}

export function readProperties(parse: Parse): Properties {
  const { problems } = parse;
  const before = problems.met;
  const found = Object.fromEntries(SECTIONS.map((section) => [section, [] as Declared[]]));
  for (const pkg of parse.packages) {
    checkProjectFile(problems, pkg.entry, pkg === parse.root);
    // The root project's are in its summary, which every command reads.
    if (pkg !== parse.root) problems.warnings.push(...deprecatedProjectKeys(pkg.entry));
    const renderer = createYamlRenderer(parse.setup, propertyScope(parse, pkg));
    for (const source of pkg.files.properties) {
      // As in dbt, a block of text that ends the file has no final line break. Audits' ids depend on that.
      const file = problems.read(source, () => readMapping(textOf(source).trimEnd(), source.file));
      if (!file) continue;
      checkPropertyFile(problems, file);
      for (const section of SECTIONS) {
        const items = problems.attempt(() => file.list(section)) ?? [];
        problems.each(items.keys(), (index) => {
          const entry = file.item(section, index).render(renderer, (path) => isDeferred(section, path));
          // Projects keep lists of audits there for a YAML anchor, and dbt lets them.
          if (section === "data_tests" && !entry.has("name")) return;
          found[section]?.push({ pkg, source, name: entry.required("name"), entry });
        });
      }
    }
  }
  problems.hasUnreadFile ||= problems.met > before;
  return found as Record<Section, Declared[]>;
}

/** dbt's `patch_path`. */
export function fileIdOf({ pkg, source }: Declared): string {
  return `${pkg.name}://${source.original}`;
}

/** The package, the folders of `path`, then `names`. */
export function fqnOf(pkg: Package, path: string, ...names: string[]): string[] {
  return [pkg.name, ...path.split("/").slice(0, -1), ...names];
}

/** Audits and unit tests are placed by their file's path less its first folder, however deep the searched one is. */
export function belowTopFolder({ original }: SourceFile): string {
  return original.slice(original.indexOf("/") + 1);
}

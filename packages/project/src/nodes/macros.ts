// Macros, generic audits' definitions and materializations: each is a macro, under dbt's name for it.
import { didYouMean, type JsonObject, type Macro, placeText } from "@whorl/core";
import type { Block } from "@whorl/jinja";
import { layerOf } from "../config/project-config.ts";
import { type SourceFile, textOf } from "../files/package-files.ts";
import type { PackageSources } from "../files/project-sources.ts";
import { type Declared, fileIdOf, type Properties } from "../files/properties.ts";
import type { Parse } from "../parse-context.ts";
import type { Problems } from "../problems.ts";
import { blocksIn } from "../warnings/jinja-blocks.ts";
import { checkMacroArguments } from "../warnings/macro-arguments.ts";
import type { Docs } from "./docs.ts";

const TAGS = ["macro", "materialization", "test", "data_test"];
const SHOWN = { show: true, node_color: null };
const UNDESCRIBED = { description: "", meta: {}, docs: SHOWN, patch_path: null, arguments: [] };

type Description = JsonObject & { readonly arguments: readonly JsonObject[] };

function nameOf({ tag, name, source }: Block): string {
  if (tag === "macro") return name;
  if (tag !== "materialization") return `test_${name}`;
  const adapter = /\badapter\s*=\s*["'](\w+)["']/.exec(source.slice(0, source.indexOf("%}")))?.[1];
  return `materialization_${name}_${adapter ?? "default"}`;
}

/** Finds them without parsing them, as what they call can be told only once all are known. */
export function scanMacros(packages: readonly PackageSources[], problems: Problems): Map<string, Macro> {
  const macros = new Map<string, Macro>();
  const add = (pkg: PackageSources, { file, original }: SourceFile, block: Block): void => {
    const name = nameOf(block);
    const unique_id = `macro.${pkg.name}.${name}`;
    const whorl = { file, line: block.line };
    const other = macros.get(unique_id);
    if (other) {
      const hint = `The other is at ${placeText(other.whorl)}. Rename or remove one.`;
      problems.report("DUPLICATE", `Two macros are named '${name}'`, { place: whorl, hint });
      return;
    }
    macros.set(unique_id, {
      name,
      resource_type: "macro",
      package_name: pkg.name,
      path: original,
      original_file_path: original,
      unique_id,
      macro_sql: block.source,
      depends_on: { macros: [] },
      whorl,
    });
  };
  for (const pkg of packages) {
    for (const source of [...pkg.files.macros, ...pkg.files.genericTests]) {
      // dbt does not look for stray tags among the generic tests.
      const grade = pkg.files.genericTests.includes(source) ? "advice" : undefined;
      const blocks = problems.read(source, () => blocksIn(problems, textOf(source), source.file, TAGS, grade));
      problems.hasUnreadFile ||= !blocks;
      for (const block of blocks ?? []) add(pkg, source, block);
    }
  }
  return macros;
}

/** Adds what each macro calls, and what property files say of it. */
export function completeMacros(parse: Parse, properties: Properties, docs: Docs): Macro[] {
  const { setup, problems, inspector } = parse;
  const described = new Map<string, Description>();
  const validates = setup.flags.validate_macro_args === true;
  problems.each(properties.macros, (declared) => {
    const { pkg, name, entry } = declared;
    const id = `macro.${pkg.name}.${name}`;
    if (described.has(id)) entry.fail("name", `The macro '${name}' is described twice`);
    described.set(id, descriptionOf(declared, docs));
    const macro = setup.macros.get(id);
    if (macro && validates) checkMacroArguments(parse, macro, inspector.macroParameters(macro), entry);
    if (macro) return;
    const names = [...setup.macros.values()].map((macro) => macro.name);
    const text = `There is no macro named '${name}' to describe. ${didYouMean(name, names) ?? ""}`;
    problems.warn("MacroNotFoundForPatch", text.trim(), entry.place);
  });
  return [...setup.macros.values()].map((macro) => {
    const description = described.get(macro.unique_id) ?? UNDESCRIBED;
    const unlisted = validates && description.arguments.length === 0;
    const taken = unlisted ? problems.attempt(() => inspector.macroParameters(macro)) : undefined;
    return {
      ...macro,
      ...description,
      ...(taken && { arguments: taken.map((name) => ({ name, type: null, description: "" })) }),
      depends_on: { macros: problems.attempt(() => inspector.macroDependencies(macro)) ?? [] },
    };
  });
}

function descriptionOf(declared: Declared, docs: Docs): Description {
  const { pkg, entry } = declared;
  const config = layerOf(entry).values;
  const labels = {
    meta: { ...entry.data("meta"), ...(config.meta as object | undefined) },
    docs: { ...SHOWN, ...((config.docs as object | undefined) ?? entry.data("docs")) },
  };
  return {
    description: docs.describe(pkg, entry).description,
    ...labels,
    // Readers of the manifests before dbt 1.12 may refuse this key.
    ...(entry.has("config") && { config: labels }),
    patch_path: fileIdOf(declared),
    arguments: entry.children("arguments").map((argument) => ({
      name: argument.required("name"),
      type: argument.text("type") ?? null,
      description: docs.describe(pkg, argument).description,
    })),
  };
}

// The nodes that have code or data of their own, as their files alone show them: a name, a place and a text.
import type { JsonObject } from "@whorl/core";
import { type SourceFile, stemOf, textOf } from "../files/package-files.ts";
import { type Declared, fqnOf, type Properties } from "../files/properties.ts";
import { cleanText, lineAt } from "../files/read-text.ts";
import type { Package, Parse } from "../parse-context.ts";
import type { Problems } from "../problems.ts";
import { PROJECT_FILE } from "../settings/package-settings.ts";
import { blocksIn } from "../warnings/jinja-blocks.ts";
import { sha256 } from "./python-text.ts";

export interface NodeDraft {
  readonly type: "model" | "seed" | "snapshot" | "analysis" | "test" | "function" | "operation" | "sql_operation";
  readonly pkg: Package;
  readonly name: string;
  readonly fqn: readonly string[];
  readonly path: string;
  /** The file, relative to its package. */
  readonly original: string;
  readonly code: string;
  readonly checksums?: readonly string[];
  /** Where `code` starts. */
  readonly line: number;
  readonly checksum: { readonly name: string; readonly checksum: string };
  readonly tags?: readonly string[];
  /** Keys of the manifest that only its type has. */
  readonly extra?: JsonObject;
}

export function checksumOf(text: string): NodeDraft["checksum"] {
  return { name: "sha256", checksum: sha256(text.trim()) };
}

export function readDrafts({ packages, problems, setup }: Parse, properties: Properties): NodeDraft[] {
  const analyses = setup.flags.require_corrected_analysis_fqns === true ? "" : "analysis/";
  const inFiles = packages.flatMap((pkg) => [
    ...pkg.files.models.flatMap((source) => problems.read(source, () => wholeFile("model", pkg, source)) ?? []),
    ...pkg.files.snapshots.flatMap(
      (source) => problems.read(source, () => snapshotBlocks(pkg, source, problems)) ?? [],
    ),
    ...problems.each(pkg.files.analyses, (source) => wholeFile("analysis", pkg, source, analyses + source.path)),
    ...problems.each(pkg.files.tests, (source) => wholeFile("test", pkg, source)),
    ...problems.each(pkg.files.functions, (source) => wholeFile("function", pkg, source)),
    ...pkg.files.seeds.map((source) => seed(pkg, source)),
    ...problems.each(["on-run-start", "on-run-end"], (when) => operations(pkg, when)),
  ]);
  const inYaml = properties.snapshots.filter(({ entry }) => entry.has("relation"));
  return [...inFiles, ...problems.each(inYaml, yamlSnapshot)];
}

function named(
  pkg: Package,
  source: SourceFile,
  path: string,
): Pick<NodeDraft, "pkg" | "name" | "fqn" | "path" | "original"> {
  const name = stemOf(source);
  return { pkg, name, fqn: fqnOf(pkg, path, name), path, original: source.original };
}

function wholeFile(type: NodeDraft["type"], pkg: Package, source: SourceFile, path: string = source.path): NodeDraft {
  const text = textOf(source);
  const line = lineAt(text, text.length - text.trimStart().length);
  return { type, ...named(pkg, source, path), code: text.trim(), line, checksum: checksumOf(text) };
}

function seed(pkg: Package, source: SourceFile): NodeDraft {
  const { saved, original, path } = source;
  const checksum = saved === null ? { name: "path", checksum: original } : checksumOf(cleanText(saved));
  const forms = saved === null ? [] : [saved, saved.replace(/\r?\n/g, "\r\n")];
  // Python does not count a byte-order mark as a blank.
  const checksums = forms.map((text) => sha256(text.startsWith("\uFEFF") ? text.trimEnd() : text.trim()));
  return { type: "seed", ...named(pkg, source, path), code: "", line: 1, checksum, checksums };
}

function snapshotBlocks(pkg: Package, source: SourceFile, problems: Problems): NodeDraft[] {
  const text = textOf(source);
  const { path, original, file } = source;
  const checksum = checksumOf(text);
  return blocksIn(problems, text, file, ["snapshot"]).map(({ name, body, bodyLine }) => {
    const fqn = fqnOf(pkg, path, stemOf(source), name);
    return { type: "snapshot", pkg, name, fqn, path, original, code: body, line: bodyLine, checksum };
  });
}

function yamlSnapshot({ pkg, source, name, entry }: Declared): NodeDraft {
  const relation = entry.required("relation");
  if (!/^\s*(ref|source)\s*\(/.test(relation))
    entry.fail("relation", `'relation' must be a ref() or a source(), not '${relation}'`);
  return {
    type: "snapshot",
    pkg,
    name,
    fqn: fqnOf(pkg, source.path, name),
    path: `${source.path}/${name}.sql`,
    original: source.original,
    code: `select * from {{ ${relation} }}`,
    line: entry.placeOf("relation").line ?? 1,
    checksum: checksumOf(textOf(source)),
  };
}

function operations(pkg: Package, when: string): NodeDraft[] {
  return pkg.entry.texts(when).map((code, index) => {
    const name = `${pkg.name}-${when}-${index}`;
    return {
      type: "operation",
      pkg,
      name,
      fqn: [pkg.name, "hooks", name],
      path: `hooks/${name}.sql`,
      original: `./${PROJECT_FILE}`,
      code,
      line: pkg.entry.placeOf(when, index).line ?? 1,
      checksum: checksumOf(pkg.text),
      tags: [when],
      extra: { index },
    };
  });
}

// Reads `SOURCE[=ALIAS]`, the form of an import.

import { checkName, refuse } from "./values.ts";

const RUN_SOURCES = ["last-success", "last-failure", "last-run", "artifacts", "archive"] as const;

export interface Import {
  /** `files` is a folder, or else a deployed project. */
  readonly kind: (typeof RUN_SOURCES)[number] | "files";
  /** A path, a name or a run's id. */
  readonly source: string;
  readonly alias: string | undefined;
}

export function readImports(texts: readonly string[]): Import[] {
  const imports = texts.map(readImport);
  if (imports.filter(({ kind }) => kind === "archive").length > 1) refuse("A run can import only one archive.");
  return imports;
}

function readImport(text: string): Import {
  const [, location = "", alias] = /^(.*?)(?:=([^=]*))?$/s.exec(text) ?? [];
  if (alias !== undefined) checkName(alias);
  const kind = RUN_SOURCES.find((prefix) => location.startsWith(`${prefix}:`));
  const source = kind ? location.slice(kind.length + 1) : location;
  if (source === "") refuse(`The import '${text}' names no source.`);
  if (!kind && /\.zip$/i.test(source)) {
    refuse(`${source} cannot be imported.`, "The one ZIP file that can is a run's own: archive:RUN_ID.");
  }
  if (!kind && /^[a-z_-]{2,}:/i.test(source)) {
    refuse(`'${source}' is not a source.`, `Give a folder, a deployed project, or one of ${RUN_SOURCES.join(":, ")}:.`);
  }
  return { kind: kind ?? "files", source, alias };
}

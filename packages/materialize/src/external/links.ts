// A job's step runs in a copy of the project, while an `external` model writes beside the original. Links in the copy let
// SQL that names the file by its relative path read the new rows, and not those that were copied.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isWithin, type JsonObject, linkFile } from "@whorl/core";
import { externalFile } from "@whorl/dialects";
import type { Build } from "../build.ts";

function linkAll(original: string, copy: string): void {
  const stats = statSync(original, { throwIfNoEntry: false });
  if (stats?.isDirectory()) for (const name of readdirSync(original)) linkAll(join(original, name), join(copy, name));
  if (stats?.isFile()) linkFile(original, copy);
}

/** `config` has had its Jinja rendered. */
export async function linkExternalFiles(
  { node, surveyed, env, project, renderer }: Build,
  config: JsonObject,
): Promise<void> {
  if (!env.WHORL_DATA_DIR) return;
  const root = await renderer.renderText(node, "{{ adapter.external_root() }}", surveyed.options);
  const { location } = externalFile(config, surveyed.relation.identifier, root.sql);
  const [original, copy] = [resolve(env.WHORL_DATA_DIR, location), resolve(project.dir, location)];
  if (realFolder(original) !== realFolder(copy) && !isWithin(project.dir, copy)) linkAll(original, copy);
}

/** Undefined until it is made. A copy that reaches the original's own folder through a link needs nothing. */
function realFolder(path: string): string | undefined {
  return existsSync(dirname(path)) ? realpathSync(dirname(path)) : undefined;
}

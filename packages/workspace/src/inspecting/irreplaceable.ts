// The files under a clean-target that no build gives back.
import { closeSync, existsSync, lstatSync, openSync, readSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { isWithin, pathsUnder, withoutJinjaSuffix } from "@whorl/core";
import { DIALECTS } from "@whorl/dialects";
import { wildcard } from "@whorl/planner";
import type { ProjectInputs } from "@whorl/project";

/** What a database keeps beside its file, and needs in order to open whole. */
const DATABASE_LOG = /(?:\.wal|-wal|-shm|-journal)$/;
const PROJECT_TEXT = /\.(?:sql|csv|ya?ml|py|md)$/i;

export interface Irreplaceable {
  readonly path: string;
  /** What it is, for a message. */
  readonly what: string;
}

/** Links above the last name are followed, as deleting would follow them. */
export function located(path: string): string {
  return existsSync(dirname(path)) ? join(realpathSync.native(dirname(path)), basename(path)) : path;
}

/** A path, and the place that it leads to if it is a link. */
export function withLinkTarget(path: string): string[] {
  return existsSync(path) ? [located(path), realpathSync.native(path)] : [located(path)];
}

/** By content, so that the databases of every target and profile are found. */
function isDatabase(path: string): boolean {
  if (/\.(?:sql|json)$/.test(path) || !lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [start, descriptor] = [Buffer.alloc(16), openSync(path, "r")];
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  return DIALECTS.some(({ profile }) => profile.file?.header.test(start.toString("latin1")));
}

/** `isGenerated` says that whorl fills the folder, so that the SQL in it is not the project's. */
export function irreplaceableUnder(folder: string, inputs: ProjectInputs, isGenerated: boolean): Irreplaceable[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const paths = inputs.files.flatMap(withLinkTarget);
  const patterns = paths.filter((path) => /[*?[]/.test(path)).map((path) => wildcard(path.replaceAll(`**${sep}`, "*")));
  const named = new Set(paths);
  const holdsCode = !isGenerated && inputs.folders.flatMap(withLinkTarget).some((each) => isWithin(folder, each));
  const whatIs = (path: string): string | undefined => {
    if (named.has(path) || patterns.some((matches) => matches(path))) return "a file that the project reads";
    if (holdsCode && PROJECT_TEXT.test(withoutJinjaSuffix(path))) return "one of the project's own files";
    if (isDatabase(path.replace(DATABASE_LOG, ""))) return "a database";
    // An external model that appends, or writes only some partitions, keeps the rows of earlier runs there.
    const isPartition =
      relative(folder, dirname(path)).includes("=") && /\.(?:parquet|csv|json)(?:\.\w+)?$/i.test(path);
    return isPartition ? "a partition of an external table" : undefined;
  };
  return pathsUnder(folder).flatMap((path) => {
    const what = whatIs(path);
    return what ? { path, what } : [];
  });
}

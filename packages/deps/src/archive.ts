// Downloads a package's tar archive and unpacks it, writing nothing outside its folder.

import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { escapesFolder, messageOf, WhorlError } from "@whorl/core";
import { extract, list } from "tar";
import type { DepsContext } from "./context.ts";
import { BadBody, download } from "./network.ts";

const MAX_BYTES = 2 ** 30;
const MAX_ENTRIES = 200_000;
const CLOSING_BYTES = 512;

interface Link {
  readonly path: string;
  readonly target: string;
}

/** Gives the folder that holds the package's dbt_project.yml. */
export async function fetchArchive(address: string, context: DepsContext): Promise<string> {
  const file = join(context.scratch(), "archive");
  const links = await download(address, context, (bytes) => {
    writeFileSync(file, bytes);
    return checkArchive(file, bytes);
  });
  if (!links) throw new WhorlError("DOWNLOAD_FAILED", "The server has no such archive (HTTP status 404).");
  const folder = context.scratch();
  try {
    extract({
      file,
      cwd: folder,
      sync: true,
      strict: true,
      preserveOwner: false,
      filter: (_path, entry) => "type" in entry && /^(Directory|(Old|Contiguous)?File)$/.test(entry.type),
    });
    for (const link of links) copyLinkedFile(link, folder, context);
  } catch (error) {
    throw new WhorlError("BAD_ARCHIVE", cannotUnpack(messageOf(error)), { cause: error });
  }
  const roots = [folder, ...readdirSync(folder).map((name) => join(folder, name))].filter((root) =>
    existsSync(join(root, "dbt_project.yml")),
  );
  if (roots[0] && (roots[0] === folder || roots.length === 1)) return roots[0];
  throw new WhorlError("BAD_ARCHIVE", "The archive must hold one folder, with a dbt_project.yml in it.");
}

function cannotUnpack(cause: string): string {
  return `The archive cannot be unpacked: ${cause}.`;
}

/** Refuses a bad archive before any of it is written, and gives its links. */
function checkArchive(file: string, bytes: Buffer): Link[] {
  try {
    const links = checkEntries(file);
    // gzip shows a cut by itself. A plain archive that is cut between two entries lacks only its closing zeros.
    const isPlain = bytes.toString("latin1", 257, 262) === "ustar";
    if (isPlain && bytes.subarray(-CLOSING_BYTES).some((byte) => byte !== 0)) throw new Error("it is cut off");
    return links;
  } catch (error) {
    throw error instanceof WhorlError
      ? error
      : new BadBody("BAD_ARCHIVE", cannotUnpack(messageOf(error)), { cause: error });
  }
}

function checkEntries(file: string): Link[] {
  const refusal = (cause: string): WhorlError => new WhorlError("BAD_ARCHIVE", cannotUnpack(cause));
  const links: Link[] = [];
  let bytes = 0;
  let entries = 0;
  list({
    file,
    sync: true,
    strict: true,
    onReadEntry: ({ path, size, type, linkpath }) => {
      bytes += size;
      if (escapesFolder(path)) throw refusal(`its entry '${path}' would be written outside the package's folder`);
      if (bytes > MAX_BYTES || ++entries > MAX_ENTRIES) {
        throw refusal(`it is over the limit of ${MAX_BYTES / 2 ** 30} GB or ${MAX_ENTRIES} entries`);
      }
      if (!linkpath) return;
      const relative = type === "SymbolicLink" && !posix.isAbsolute(linkpath);
      links.push({ path, target: relative ? posix.join(posix.dirname(path), linkpath) : linkpath });
    },
  });
  return links;
}

/** No link is ever made, so that none can lead a later entry, or a reader, out of the folder. */
function copyLinkedFile({ path, target }: Link, folder: string, context: DepsContext): void {
  if (escapesFolder(target) || !statSync(join(folder, target), { throwIfNoEntry: false })?.isFile()) {
    context.warn(
      "DepsLinkLeftOut",
      `The archive's link '${path}' is left out, as it does not lead to a file in the archive.`,
    );
    return;
  }
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  copyFileSync(join(folder, target), join(folder, path));
}

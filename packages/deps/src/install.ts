// Replaces the installed packages: all of them, or none.
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isWithin, WhorlError } from "@whorl/core";
import type { DepsContext } from "./context.ts";
import type { Pin } from "./pin.ts";
import { invalid, labelOf } from "./requirement.ts";
import { withPackageInErrors } from "./resolve.ts";

function holds(folder: string, path: string): boolean {
  return existsSync(folder) && isWithin(realpathSync(path), realpathSync(folder));
}

/** The folder is replaced whole, so a mistaken `packages-install-path` must not name one with the user's work in it. */
export function checkInstallFolder(folder: string, projectDir: string): void {
  const foreign = (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []).find((entry) =>
    entry.isFile() ? /\.(sql|ya?ml|csv|py)$/.test(entry.name) : false,
  );
  if (!foreign && !holds(folder, projectDir)) return;
  throw new WhorlError(
    "INVALID_PACKAGES",
    `The folder for packages holds ${foreign?.name ?? "the project"}, which installing would delete.`,
    { place: { file: "dbt_project.yml" }, hint: "Set 'packages-install-path' to a folder that holds only packages." },
  );
}

export async function install(pins: readonly Pin[], folder: string, context: DepsContext): Promise<void> {
  const staged = join(context.scratch(), "new");
  mkdirSync(staged);
  for (const { requirement, name, files } of pins) {
    const source = await withPackageInErrors(requirement, context, files);
    if (requirement.kind !== "local") renameSync(source, join(staged, name));
    else if (holds(folder, source)) {
      const message = `${labelOf(requirement)} is inside the folder for packages, so installing would delete it.`;
      invalid(requirement.place, message, "Move it elsewhere.");
    }
    // A junction needs no privilege on Windows; elsewhere this is a plain symbolic link.
    else symlinkSync(source, join(staged, name), "junction");
  }
  context.signal.throwIfAborted();
  const retired = join(context.scratch(), "old");
  if (existsSync(folder)) renameSync(folder, retired);
  try {
    renameSync(staged, folder);
  } catch (error) {
    if (existsSync(retired)) renameSync(retired, folder);
    throw error;
  }
}

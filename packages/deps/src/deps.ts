// The `deps` command from start to end. Nothing in the project changes until every package is at hand.

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { placeText } from "@whorl/core";
import { withPackage } from "./add.ts";
import type { DepsContext, DepsOptions } from "./context.ts";
import { findPackagesFile, readLock, readRequirements } from "./declarations.ts";
import { checkInstallFolder, install } from "./install.ts";
import { LOCK_FILE, lockHash, lockText, pythonJson } from "./lock.ts";
import { labelOf, type Requirement } from "./requirement.ts";
import { checkNames, resolveAll, resolveLocked } from "./resolve.ts";

export interface ResolvedPackage {
  readonly name: string;
  /** Where it comes from, without credentials. */
  readonly source: string;
  /** A release or a commit. */
  readonly version: string | undefined;
  /** The hub's newest usable release. */
  readonly latest: string | undefined;
}

export interface DepsResult {
  readonly packages: readonly ResolvedPackage[];
  /** The project's files that were written. */
  readonly written: readonly string[];
}

export async function runDeps(options: DepsOptions): Promise<DepsResult> {
  const { projectDir, add } = options;
  const found = findPackagesFile(projectDir, "");
  const declared = add ? { ...found, text: withPackage(found.text, add) } : found;
  const requirements = readRequirements(declared, options);
  if (requirements.length === 0) return { packages: [], written: [] };

  for (const requirement of requirements) warnOfNumber(requirement, options);

  const named = resolve(projectDir, options.packagesPath);
  const folder = existsSync(named) ? realpathSync(named) : named;
  checkInstallFolder(folder, projectDir);
  const hash = lockHash(requirements);
  const locked = options.upgrade ? undefined : readLock(hash, options);
  return withScratch(dirname(folder), options, async (context) => {
    const pins = await (locked ? resolveLocked(locked, context) : resolveAll(requirements, context));
    checkNames(pins, options.projectName);
    if (!options.lockOnly) await install(pins, folder, context);
    const files = new Map<string, string>();
    if (add) files.set(declared.file, declared.text);
    if (!locked) files.set(LOCK_FILE, lockText(pins, hash));
    for (const [file, text] of files) writeFileSync(join(projectDir, file), text);
    return {
      packages: pins.map(({ name, requirement, version, latest }) => ({
        name,
        source: labelOf(requirement),
        version,
        latest,
      })),
      written: [...files.keys()],
    };
  });
}

/** `1.10` has the hash of `1.1`, so an edit from one to the other would leave the lock file in force. */
function warnOfNumber({ numbers, written, place }: Requirement, { warn }: DepsOptions): void {
  const [typed, read] = [written.revision, numbers?.revision];
  if (read === undefined || pythonJson(read) === typed) return;
  const text = `${placeText(place)}: put the revision ${typed} in quotes. Without them dbt takes it for ${pythonJson(read)}, and ${LOCK_FILE} cannot tell the two apart.`;
  warn("DepsNumericRevision", text);
}

async function withScratch<T>(
  parent: string,
  options: DepsOptions,
  work: (context: DepsContext) => Promise<T>,
): Promise<T> {
  mkdirSync(parent, { recursive: true });
  const root = mkdtempSync(join(parent, ".whorl-deps-"));
  let count = 0;
  const scratch = (): string => {
    const folder = join(root, String(count++));
    mkdirSync(folder);
    return folder;
  };
  try {
    return await work({ ...options, scratch });
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

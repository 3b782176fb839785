// Writes a command's files under target/, and says which could not be written, as on a full disk.
import { relative } from "node:path";
import { isDiskFull, WhorlError } from "@whorl/core";
import type { Workspace } from "../workspace.ts";

/** The commands that have done their work in the warehouse by the time that they write their files. */
const WAREHOUSE_COMMANDS: readonly string[] = [
  "build",
  "run",
  "seed",
  "snapshot",
  "load",
  "test",
  "clone",
  "run-operation",
];

/** What the file system refused, if anything. */
export function fileFaultOf(write: () => void): NodeJS.ErrnoException | undefined {
  try {
    write();
    return undefined;
  } catch (error) {
    if (error instanceof Error && "syscall" in error) return error as NodeJS.ErrnoException;
    throw error;
  }
}

/** `writes` are by what each one writes. All are tried, and then it throws if any has failed. */
export function writeEach(
  { artifacts, call, invocation }: Workspace,
  writes: Readonly<Record<string, () => void>>,
): void {
  const failed = Object.entries(writes).flatMap(([name, write]) => {
    const fault = fileFaultOf(write);
    return fault ? { name, fault } : [];
  });
  const cause = failed[0]?.fault;
  if (!cause) return;
  const isFull = isDiskFull(cause);
  const names = failed.map(({ name }) => name).join(", ");
  const folder = relative(call.cwd, artifacts.dir) || ".";
  const message = `Could not write ${names} in ${folder}: ${isFull ? "the disk is full" : cause.message}.`;
  const cure = isFull ? "Free some space" : "Mend that, or name another folder with --target-path";
  const hint = WAREHOUSE_COMMANDS.includes(invocation.command)
    ? `The work in the warehouse is done as reported, and stays. Only those files are missing or out of date.\n${cure}. The next build skips what is built, and writes them.`
    : `${cure}, and run the command again.`;
  throw new WhorlError("FILES_NOT_WRITTEN", message, { hint, cause });
}

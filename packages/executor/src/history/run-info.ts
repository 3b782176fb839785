// Who runs what, from which commit.
import { execFile } from "node:child_process";
import { userInfo } from "node:os";
import { promisify } from "node:util";
import { perObject } from "@whorl/core";
import type { RunInfo } from "@whorl/planner";
import type { Request } from "../request.ts";

/** A container may run as a user that has no name. */
function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined;
  }
}

/** A job's step runs in a copy of the project, so WHORL_GIT_FOLDER names the folder instead, or is empty for none. */
async function commitOf({ project, env }: Request): Promise<string | undefined> {
  const cwd = env.WHORL_GIT_FOLDER ?? project.dir;
  if (cwd === "") return undefined;
  return promisify(execFile)("git", ["rev-parse", "--verify", "--quiet", "HEAD"], { cwd, env }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}

/** The command line has no value of `--vars` or `--args`. */
export const runInfoOf: (request: Request) => Promise<RunInfo> = perObject(async (request) => {
  const { invocationId: id, invocation, mask } = request;
  const command = mask(String(invocation.givenFlags?.invocation_command ?? `whorl ${invocation.command}`));
  return { id, user: userName(), command, commit: await commitOf(request) };
});

// Checks out one revision of a git repository, leaving no trace of its address.

import { execFile } from "node:child_process";
import { existsSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { isWithin, WhorlError } from "@whorl/core";
import { type DepsContext, localPath } from "./context.ts";
import { allowedHosts, checkHost } from "./network.ts";
import { withoutCredentials } from "./requirement.ts";

export interface Checkout {
  readonly folder: string;
  readonly commit: string;
}

export async function checkOut(address: string, revision: string, context: DepsContext): Promise<Checkout> {
  if (!/^[^\s:+^-][^\s:]*$/.test(revision)) {
    throw new WhorlError("GIT_FAILED", `'${revision}' is not a branch, a tag or a commit.`);
  }
  const remote = checkRemote(address, context);
  const folder = context.scratch();
  const git = (...args: string[]): Promise<string> => runGit(args, folder, context);
  await git("init", "--quiet");
  // A tag wins over a branch of the same name, as in dbt, by git's own order.
  const commit = await git("fetch", "--quiet", "--depth=1", "--", remote, revision).then(
    () => git("rev-parse", "FETCH_HEAD^{commit}"),
    async (error: unknown) => {
      // No server takes a shortened commit id, and some take no commit id at all.
      if (!/^[0-9a-f]{4,64}$/i.test(revision)) throw error;
      await git("fetch", "--quiet", "--tags", "--", remote, "+refs/heads/*:refs/remotes/origin/*");
      return git("rev-parse", "--verify", `${revision}^{commit}`).catch(() => {
        throw new WhorlError("GIT_FAILED", `The repository has no revision '${revision}'.`);
      });
    },
  );
  await git("checkout", "--quiet", "--detach", commit);
  rmSync(join(folder, ".git"), { recursive: true, force: true });
  return { folder, commit };
}

export function subfolder(checkout: string, subdirectory: string): string {
  const path = join(checkout, subdirectory);
  if (existsSync(path) && isWithin(realpathSync(path), realpathSync(checkout))) {
    return realpathSync(path);
  }
  throw new WhorlError("GIT_FAILED", `The repository has no subdirectory '${subdirectory}' at that revision.`);
}

/** git takes a URL, `[user@]host:path` for SSH, or a path. */
function checkRemote(address: string, context: DepsContext): string {
  const ssh = address.includes("://") ? undefined : /^([^/\\:]{2,}):/.exec(address);
  if (!ssh && !address.includes("://")) return localPath(address, context);
  const text = ssh ? `ssh://${ssh[1]}` : address;
  // git and the URL standard disagree on where the host is in an address with a backslash, `#` or `?` before it.
  if (!URL.canParse(text) || /^[^/]*\/\/[^/]*[\\#?]/.test(text)) {
    throw new WhorlError("GIT_FAILED", "The repository's address is not a valid URL.", {
      hint: "Percent-encode any punctuation in a user name or token.",
    });
  }
  const url = new URL(text);
  if (url.protocol !== "file:") checkHost(url, context.env);
  return address;
}

async function runGit(args: readonly string[], cwd: string, context: DepsContext): Promise<string> {
  const settings = allowedHosts(context.env) ? ["-c", "http.followRedirects=false"] : [];
  const env = {
    ...context.env,
    // A git hook that runs whorl has these set to the project's own repository.
    GIT_DIR: join(cwd, ".git"),
    GIT_WORK_TREE: cwd,
    GIT_INDEX_FILE: undefined,
    GIT_TERMINAL_PROMPT: "0",
    GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
  };
  try {
    const { stdout } = await promisify(execFile)("git", [...settings, ...args], { cwd, env, signal: context.signal });
    return stdout.trim();
  } catch (error) {
    context.signal.throwIfAborted();
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    if (code === "ENOENT") throw new WhorlError("GIT_FAILED", "git is not installed, or is not on the PATH.");
    throw new WhorlError("GIT_FAILED", `git ${args[0]} failed: ${withoutCredentials(stderr.trim())}`);
  }
}

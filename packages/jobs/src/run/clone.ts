// A fresh clone of a job's repository.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { WhorlError } from "@whorl/core";
import { type ChildOptions, runChild } from "./child.ts";

/** Gives the commit. The address is never stored in the clone, since it may hold a token. */
export async function clone(
  { url, revision }: { readonly url: string; readonly revision: string },
  { cwd, env, signal, onLine }: Omit<ChildOptions, "words" | "stopsWithParent">,
): Promise<string> {
  mkdirSync(cwd, { recursive: true });
  const gitEnv = { ...env, GIT_DIR: join(cwd, ".git"), GIT_WORK_TREE: cwd, GIT_TERMINAL_PROMPT: "0" };
  const git = async (...args: string[]): Promise<string> => {
    let last = "";
    const code = await runChild({
      words: ["git", ...args],
      cwd,
      env: gitEnv,
      signal,
      stopsWithParent: false,
      onLine: (line, stream) => {
        if (stream === "stdout") last = line;
        else onLine(line.replace(/:\/\/[^/@]*@/g, "://"), stream);
      },
    });
    if (code !== 0) throw new WhorlError("GIT_FAILED", `The repository could not be cloned at ${revision}.`);
    return last;
  };
  await git("init", "--quiet");
  await git("fetch", "--quiet", "--depth=1", "--", url, revision);
  await git("checkout", "--quiet", "--detach", "FETCH_HEAD");
  return git("rev-parse", "HEAD");
}

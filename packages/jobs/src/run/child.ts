// Runs one child process, passing on its output line by line.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Environment, WhorlError } from "@whorl/core";

/** How long a child has to roll back and stop before it is killed. */
const GRACE_MS = 5_000;

export type StreamName = "stdout" | "stderr";

export interface ChildOptions {
  /** The program, then its arguments. */
  readonly words: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** Opens an IPC channel. whorl stops when that closes, so a step never outlives a killed parent. */
  readonly stopsWithParent: boolean;
  readonly onLine: (line: string, stream: StreamName) => void;
}

/** Gives the exit code, which is 1 for a child that a signal ended. */
export function runChild({ words, cwd, env, signal, stopsWithParent, onLine }: ChildOptions): Promise<number> {
  signal.throwIfAborted();
  const [program = "", ...args] = words;
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe", stopsWithParent ? "ipc" : "ignore"],
  });
  for (const stream of ["stdout", "stderr"] as const) {
    const input = child[stream];
    if (input)
      createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY }).on("line", (line) => onLine(line, stream));
  }
  let killer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    // After Ctrl-C the child has had one signal already, and a second would cut its rollback short.
    if (child.connected) child.send("stop", () => {});
    else child.kill("SIGTERM");
    killer = setTimeout(() => {
      child.kill("SIGKILL");
      // A process that the child started may still hold its pipes.
      child.stdout?.destroy();
      child.stderr?.destroy();
    }, GRACE_MS);
  };
  signal.addEventListener("abort", stop, { once: true });
  return new Promise<number>((done, fail) => {
    child.on("error", (error) => fail(new WhorlError("CANNOT_START", `${program} did not start: ${error.message}`)));
    child.on("close", (code, name) => {
      if (name && !signal.aborted) onLine(`The process was ended by ${name}.`, "stderr");
      done(code ?? 1);
    });
  }).finally(() => {
    signal.removeEventListener("abort", stop);
    clearTimeout(killer);
  });
}

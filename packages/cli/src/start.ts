// The only code that touches the process: its streams, its signals and its exit code.
import { constants } from "node:os";
import { isatty } from "node:tty";
import { main } from "./main.ts";

export async function start(binPath: string): Promise<void> {
  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      // The first signal lets the command cancel its statements and write its results; the second does not wait.
      if (interruption.signal.aborted) process.exit(128 + constants.signals[signal]);
      interruption.abort();
    });
  }
  if (process.send) {
    // A job's step stops when its parent asks, or dies.
    process.on("message", () => interruption.abort()).on("disconnect", () => interruption.abort());
    process.channel?.unref();
  }
  for (const stream of [process.stdout, process.stderr]) {
    // A reader that went away (`whorl build | head`) must not stop a build half-way.
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
    });
  }
  process.exitCode = await main(process.argv.slice(2), {
    cwd: process.cwd(),
    env: { ...process.env },
    exportEnv: (env) => void Object.assign(process.env, env),
    stdout: process.stdout,
    stderr: process.stderr,
    terminal: isatty(0) && isatty(2) ? () => process.stdin : undefined,
    self: [process.execPath, binPath],
    signal: interruption.signal,
  });
  // Once all is written. Node would go on to free its heap piece by piece.
  process.once("beforeExit", () => process.exit());
}

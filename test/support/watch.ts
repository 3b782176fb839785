// `whorl build --watch` on a test's project, in this process.
import { join } from "node:path";
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";
import { type Files, type Project, root } from "./project.ts";

const WAITING = "Watching for changes";
/** Longer than a watch lets any file lie still. */
const QUIET_MS = 250;

export function startWatch(p: Project, flags = "", env: Record<string, string> = {}) {
  const stopping = new AbortController();
  let output = "";
  let readUpTo = 0;
  const sink = new Writable({
    write(chunk, _encoding, done) {
      output += chunk;
      done();
    },
  });
  const exit = p.cli(`build --watch ${flags}`.trim().split(" "), {
    ...{ cwd: p.dir, env: { PATH: process.env.PATH, HOME: p.dir, ...env }, stdout: sink, stderr: sink },
    ...{ self: [process.execPath, join(root, "bin/whorl.cjs")], signal: stopping.signal },
  });

  function stop() {
    stopping.abort();
    return exit;
  }
  onTestFinished(async () => void (await stop()));

  /** Waits until it prints `text` and then waits for a save, and gives all that it has printed since the last call. */
  async function idle(text = "") {
    const isDone = () =>
      output.includes(text, readUpTo) && output.slice(readUpTo).trimEnd().split("\n").at(-1).includes(WAITING);
    await vi.waitUntil(isDone, { timeout: 60_000, interval: 5 }).catch(() => {
      throw new Error(`The watch has not come to rest. It printed:\n${output.slice(readUpTo)}`);
    });
    const printed = output.slice(readUpTo);
    readUpTo = output.length;
    return printed;
  }

  function save(files: Files, text = "") {
    p.write(files);
    return idle(text);
  }

  /** Like `idle`, but also waits for any build that is still to come. */
  async function quiet() {
    let printed = "";
    for (;;) {
      await sleep(QUIET_MS);
      if (output.length === readUpTo) return printed;
      printed += await idle();
    }
  }

  return { idle, save, quiet, stop, output: () => output };
}

// A project's script in a process of its own, so that nothing it does can harm the build.
import { type ChildProcess, spawn } from "node:child_process";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { type Environment, expandHome, type JsonObject, WhorlError } from "@whorl/core";
import { dataFile } from "../files/data-file.ts";

const KEPT_LINES = 12;
/** How long a process that the script left behind may keep its pipes open. */
const LINGER_MS = 1000;

export interface Launch {
  readonly projectDir: string;
  /** For compiled scripts, and rows that wait for their types. */
  readonly workDir: string;
  /** Relative to the project. */
  readonly script: string;
  /** The folder that holds `script.cjs` and `whorl.py`. */
  readonly hosts: string;
  /** For a Python model: the file there that runs it, and the folder that it runs in. */
  readonly model?: { readonly host: string; readonly cwd: string };
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** What the script is handed. */
  readonly context: JsonObject;
  /** Takes each line that the script prints. */
  readonly log: (line: string) => void;
}

export interface Child {
  /** A loader's rows, or a task's queries. */
  readonly output: Readable;
  readonly answers: Writable;
  /** Rejects unless the script succeeded. */
  readonly finished: Promise<void>;
  stop(): void;
}

export function isPython(script: string): boolean {
  return /\.py$/i.test(script);
}

function start(role: string, path: string, { projectDir, workDir, hosts, model, env, signal }: Launch): ChildProcess {
  const stdio = Array<"pipe">(5).fill("pipe");
  const options = { cwd: model?.cwd ?? projectDir, stdio, signal, killSignal: "SIGKILL" } as const;
  if (!isPython(path))
    return spawn(process.execPath, [join(hosts, "script.cjs"), role, path, join(workDir, "scripts")], {
      ...options,
      env,
    });
  const python = expandHome(env.WHORL_PYTHON ?? "") || (process.platform === "win32" ? "python" : "python3");
  if (model) return spawn(python, ["-B", "-X", "utf8", join(hosts, model.host)], { ...options, env });
  const PYTHONPATH = [hosts, env.PYTHONPATH].filter(Boolean).join(delimiter);
  return spawn(python, ["-B", "-X", "utf8", path], { ...options, env: { ...env, PYTHONPATH } });
}

/** The line that a stack trace points to in the script itself. Python lists the innermost call last. */
function lineIn(path: string, printed: readonly string[]): number | undefined {
  const lines = printed.flatMap((text) => /^(?:", line |:)(\d+)/.exec(text.split(path)[1] ?? "")?.[1] ?? []);
  return Number(lines.at(isPython(path) ? -1 : 0)) || undefined;
}

export function launch(role: "loader" | "task" | "model", how: Launch): Child {
  const { script, projectDir, log } = how;
  const subject = role === "model" ? "Python" : "The script";
  const { path } = dataFile(projectDir, script);
  const child = start(role, path, how);
  const [stdin, stdout, stderr, requests, answers] = child.stdio as [Writable, Readable, Readable, Readable, Writable];
  // A script need not read what it is sent.
  for (const pipe of [stdin, answers]) pipe.on("error", () => {});
  stdin.end(JSON.stringify(how.context));

  const output = role === "loader" && isPython(script) ? stdout : requests;
  const printed: string[] = [];
  const logs = output === stdout ? [stderr] : [stdout, stderr];
  const closed = logs.map((input) => {
    const lines = createInterface({ input, crlfDelay: Infinity }).on("line", (line) => {
      log(line);
      if (input === stderr && printed.push(line) > KEPT_LINES) printed.shift();
    });
    return new Promise((done) => lines.on("close", done));
  });
  const failure = (what: string): WhorlError => {
    const trace = printed.map((line) => line.replaceAll("file://", "").replaceAll(path, script)).join("\n");
    const place = { file: script, line: lineIn(path, printed) };
    return new WhorlError("SCRIPT_FAILED", `${subject} ${what}${trace && `:\n${trace}`}`, { place });
  };
  const finished = new Promise<void>((resolve, reject) => {
    child.on("error", (cause) => {
      const hint = isPython(script) ? "Install Python 3, or name its program in WHORL_PYTHON." : undefined;
      const place = { file: script };
      reject(new WhorlError("SCRIPT_FAILED", `${subject} could not be run: ${cause.message}`, { place, hint, cause }));
    });
    child.on("exit", async (code, signal) => {
      await Promise.race([Promise.all(closed), new Promise((done) => setTimeout(done, LINGER_MS).unref())]);
      if (code === 0) resolve();
      else reject(failure(signal ? `was killed by ${signal}` : `failed with exit code ${code}`));
    });
  });
  finished.catch(() => {});
  const stop = (): void => {
    child.kill("SIGKILL");
    for (const pipe of child.stdio) pipe?.destroy();
  };
  return { output, answers, finished, stop };
}

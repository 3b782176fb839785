// Runs one whole process, and gives its wall time and peak memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const inRepository = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const WHORL: string = inRepository("bin/whorl.cjs");

export interface Figure {
  readonly seconds: number;
  readonly megabytes: number;
}

export interface Sample extends Figure {
  readonly output: string;
}

const REPORT_PEAK = `process.on("exit", () => require("node:fs").writeFileSync(__dirname + "/peak", String(process.resourceUsage().maxRSS)));`;
const POLL_MS = 200;

async function timed(
  program: string,
  args: readonly string[],
  cwd: string,
  started?: (pid: number) => void,
): Promise<Omit<Sample, "megabytes">> {
  const began = performance.now();
  const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  if (child.pid) started?.(child.pid);
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}:\n${output.slice(-2000)}`);
  return { seconds: (performance.now() - began) / 1000, output };
}

/** The flags with which Node reports its own peak, into `scratch`, as it exits. */
export function reportingPeak(scratch: string): string[] {
  writeFileSync(join(scratch, "peak.cjs"), REPORT_PEAK);
  return ["--require", join(scratch, "peak.cjs")];
}

export function peakOfNode(scratch: string): number {
  return Number(readFileSync(join(scratch, "peak"), "utf8")) / 1024;
}

export async function measureNode(scratch: string, args: readonly string[], cwd: string): Promise<Sample> {
  const sample = await timed(process.execPath, [...reportingPeak(scratch), ...args], cwd);
  return { ...sample, megabytes: peakOfNode(scratch) };
}

/** Any other program is watched through /proc; without that, its peak is given as 0. */
export async function measureProgram(program: string, args: readonly string[], cwd: string): Promise<Sample> {
  let kilobytes = 0;
  let timer: NodeJS.Timeout | undefined;
  const look = async (pid: number): Promise<void> => {
    const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
    kilobytes = Math.max(kilobytes, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
  };
  const watch = (pid: number): void => {
    timer = setInterval(look, POLL_MS, pid);
  };
  const sample = await timed(program, args, cwd, watch).finally(() => clearInterval(timer));
  return { ...sample, megabytes: kilobytes / 1024 };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

// Times `build --watch`, from the writing of a file to the last line of its build's report.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type Figure, median, peakOfNode, reportingPeak, WHORL } from "./measure.ts";

const SAVES = 15;
/** No one saves again the moment that a build ends. */
const PAUSE_MS = 200;

/** Gives the median of several saves, and the peak of the whole watch. `check` is given each build's report. */
export async function measureWatch(
  scratch: string,
  cwd: string,
  save: () => void,
  check: (output: string) => void,
): Promise<Figure> {
  const args = [...reportingPeak(scratch), WHORL, "build", "--watch"];
  const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function nextBuild(): Promise<{ readonly output: string; readonly reportedAt: number }> {
    let [output, reportedAt] = ["", Number.NaN];
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith("Watching")) return { output, reportedAt };
      if (line.value.startsWith("PASS=")) reportedAt = performance.now();
      output += `${line.value}\n`;
    }
    throw new Error(`The watch ended by itself:\n${output.slice(-2000)}`);
  }

  const times: number[] = [];
  try {
    await nextBuild();
    while (times.length < SAVES) {
      await sleep(PAUSE_MS);
      const savedAt = performance.now();
      save();
      const { output, reportedAt } = await nextBuild();
      check(output);
      times.push((reportedAt - savedAt) / 1000);
    }
  } finally {
    child.kill("SIGINT");
    await closed;
  }
  return { seconds: median(times), megabytes: peakOfNode(scratch) };
}

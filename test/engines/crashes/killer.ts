// Starts builds as processes, and kills them at drawn moments.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { Project } from "../../support/project.ts";
import { randomFrom } from "../../support/random.ts";
import { launch } from "../clients.ts";

export const IN_EARNEST = import.meta.env.MODE === "crashes";

export const killsOn = (engine: string) =>
  Number(process.env.WHORL_TEST_KILLS ?? (engine === "trino" ? [1, 20] : [3, 200])[Number(IN_EARNEST)]);

/** Resolves when the build's first node starts. */
async function started(p: Project, args: string) {
  const build = launch(p, args);
  const hasEnded = build.ended.then(() => true);
  while (!build.output().includes("NodeStart")) {
    if (await Promise.race([hasEnded, once(build.child.stdout, "data").then(() => false)])) break;
  }
  return build;
}

export class Killer {
  kills = 0;
  readonly #random = randomFrom(Number(process.env.WHORL_TEST_SEED ?? 8));
  /** In milliseconds from the first node's start: the length of a build, and the estimate of when it publishes. */
  #span = 0;
  #aim = 0;
  /** The share by which a miss moves the aim. It shrinks as the aim settles. */
  #step = 0.15;

  constructor(private readonly p: Project) {}

  /** Lets a build finish, to learn how long one takes. */
  async measure(args: string): Promise<void> {
    const build = await started(this.p, args);
    const start = performance.now();
    expect((await build.ended).code, build.output()).toBe(0);
    this.#span = performance.now() - start;
    this.#aim = this.#span * 0.8;
  }

  /** False where the build had ended by then. */
  async killAnywhere(args: string): Promise<boolean> {
    const wasKilled = await this.#killAfter(args, (this.#span * this.#random.below(1000)) / 1000);
    // The span follows the length of a build, which grows with the tables.
    this.#span *= wasKilled ? 1.02 : 0.85;
    return wasKilled;
  }

  /** Kills near the aim, which `correctAim` must then be told about. */
  async killWhilePublishing(args: string): Promise<void> {
    await this.#killAfter(args, (this.#aim * (970 + this.#random.below(61))) / 1000);
  }

  /** A kill that left all relations old came early, and one that left all new came late. */
  correctAim(miss: "early" | "late"): void {
    this.#aim *= miss === "early" ? 1 + this.#step : 1 / (1 + this.#step);
    this.#step = Math.max(0.03, this.#step * 0.85);
  }

  /** False where the build had ended by then. */
  async #killAfter(args: string, milliseconds: number): Promise<boolean> {
    const { child, ended } = await started(this.p, args);
    await sleep(milliseconds);
    child.kill("SIGKILL");
    const { signal, code, output } = await ended;
    expect(code, output).not.toBe(2);
    this.kills += Number(signal === "SIGKILL");
    return signal === "SIGKILL";
  }
}

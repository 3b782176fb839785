// Waits for a lock that something else holds, saying who, for as long as `--lock-timeout` allows.
import { setTimeout as sleep } from "node:timers/promises";
import { WhorlError } from "@whorl/core";
import type { EngineOptions } from "../engine.ts";

/** An attempt's answer when the lock is taken. */
export class Held {
  /** Such as "process 4242". */
  readonly by: string;
  /** Where that is only a part of what was asked for. */
  readonly what: string | undefined;

  constructor(by: string, what?: string) {
    this.by = by;
    this.what = what;
  }
}

export function throwIfCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw new WhorlError("CANCELLED", "cancelled");
}

export async function waitForLock<T>(
  wanted: string,
  { lockTimeout, emit, signal }: EngineOptions,
  attempt: () => T | Held | Promise<T | Held>,
): Promise<T> {
  const deadline = Date.now() + lockTimeout * 1000;
  let announced: string | undefined;
  for (let pause = 20; ; pause = Math.min(pause * 2, 250)) {
    const result = await attempt();
    if (!(result instanceof Held)) return result;
    const what = result.what ?? wanted;
    if (Date.now() >= deadline) {
      throw new WhorlError("LOCK_TIMEOUT", `${what} is still locked by ${result.by} after ${lockTimeout} s`, {
        hint: "Wait for it to finish or close it, or raise --lock-timeout.",
      });
    }
    if (result.by !== announced)
      emit({ kind: "log", level: "info", text: `Waiting for ${result.by}, which has locked ${what}` });
    announced = result.by;
    await sleep(pause);
    throwIfCancelled(signal);
  }
}

// Posts to a webhook, and again while it is busy or cannot be reached.

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, pauseBeforeRetry } from "@whorl/core";

const TRIES = 5;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 15 * 60_000;
const TIMEOUT_MS = 10_000;

interface Refusal {
  /** It shows no more of the address than its host. */
  readonly cause: string;
  readonly isTemporary: boolean;
  readonly retryAfter?: string | null;
}

async function postOnce(url: URL, body: string): Promise<Refusal | undefined> {
  const headers = { "content-type": "application/json; charset=utf-8" };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
    // A connector of Teams answers 200 when it is busy, and says so in the body.
    const isBusy = (await response.text().catch(() => "")).includes("returned HTTP error 429");
    const status = isBusy ? 429 : response.status;
    if (status < 300) return undefined;
    return {
      cause: `${url.host} answered with HTTP status ${status}.`,
      isTemporary: status === 408 || status === 429 || status >= 500,
      retryAfter: response.headers.get("retry-after"),
    };
  } catch (error) {
    return { cause: messageOf(error instanceof Error && error.cause ? error.cause : error), isTemporary: true };
  }
}

/** Throws the last refusal. `stop` ends the waiting, but not the first try, which may tell of that very stop. */
export async function post(
  url: URL,
  body: string,
  stop: AbortSignal,
  onWait: (cause: string, ms: number) => void,
): Promise<void> {
  for (let tries = 1; ; tries++) {
    const refusal = await postOnce(url, body);
    if (!refusal) return;
    if (!refusal.isTemporary || tries === TRIES || stop.aborted) throw new Error(refusal.cause);
    const pause = pauseBeforeRetry(refusal.retryAfter, FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS);
    onWait(refusal.cause, pause);
    await sleep(pause, undefined, { signal: stop }).catch(() => {
      throw new Error(refusal.cause);
    });
  }
}

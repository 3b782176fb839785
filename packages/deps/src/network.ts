// Downloads, and the list of hosts that a command may reach.

import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, messageOf, pauseBeforeRetry, WhorlError } from "@whorl/core";
import type { DepsContext } from "./context.ts";

const MAX_BYTES = 256 * 2 ** 20;
const MAX_REDIRECTS = 10;
const ATTEMPTS = 6;
const TIMEOUT_MS = 300_000;

/** Undefined when every host is allowed. An empty variable allows none. */
export function allowedHosts(env: Environment): string[] | undefined {
  return env.WHORL_ALLOWED_HOSTS?.toLowerCase()
    .split(",")
    .map((host) => host.trim());
}

/** An entry is `host`, `host:port` or `*.domain`. */
export function checkHost(url: URL, env: Environment): void {
  const hostname = url.hostname.toLowerCase();
  const port = url.port || { "https:": "443", "http:": "80", "ssh:": "22", "git:": "9418" }[url.protocol];
  const names = [hostname, `${hostname}:${port}`];
  const matches = (entry: string): boolean =>
    names.some((name) => (entry.startsWith("*.") ? name.endsWith(entry.slice(1)) : name === entry));
  if (allowedHosts(env)?.some(matches) ?? true) return;
  throw new WhorlError("HOST_NOT_ALLOWED", `This run may not reach ${url.host}.`, {
    hint: `To allow it, pass --external-access ${hostname}, or add it to WHORL_ALLOWED_HOSTS.`,
  });
}

/** A body that is not what was asked for. Hubs and code hosts send such now and then, so it is asked for again. */
export class BadBody extends WhorlError {}

class Busy extends Error {
  readonly retryAfter: string | null;

  constructor({ status, headers }: Response) {
    super(`HTTP status ${status}`);
    this.retryAfter = headers.get("retry-after");
  }
}

/**
 * What `read` makes of the body at an address, or undefined if there is none. Tries again after a dropped connection,
 * a busy server, or a `BadBody` from `read`.
 */
export async function download<T>(
  address: string,
  context: DepsContext,
  read: (body: Buffer) => T,
): Promise<T | undefined> {
  const url = webAddress(address);
  for (let attempt = 1; ; attempt++) {
    try {
      const body = await follow(url, context);
      return body && read(body);
    } catch (error) {
      context.signal.throwIfAborted();
      const isLast = attempt === ATTEMPTS;
      if (error instanceof WhorlError && (isLast || !(error instanceof BadBody))) throw error;
      if (isLast) throw failure(url, messageOf(error instanceof Error && error.cause ? error.cause : error));
      const pause = pauseBeforeRetry(
        error instanceof Busy ? error.retryAfter : null,
        Math.min(1000, 100 * 2 ** attempt),
      );
      await sleep(pause, undefined, { signal: context.signal });
    }
  }
}

function webAddress(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new WhorlError("DOWNLOAD_FAILED", "A download's address must start with https:// or http://.");
}

/** Names only the host: a path or a query may hold a token. */
function failure(url: URL, cause: string): WhorlError {
  return new WhorlError("DOWNLOAD_FAILED", `The download from ${url.host} failed: ${cause}.`);
}

/** Follows redirects here, since each hop must pass the list of hosts, and credentials go to the first origin only. */
async function follow(start: URL, context: DepsContext): Promise<Buffer | undefined> {
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const login = start.username || start.password ? `${start.username}:${start.password}` : undefined;
  const authorization = login && `Basic ${Buffer.from(decodeURIComponent(login)).toString("base64")}`;
  let url = start;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    checkHost(url, context.env);
    const headers: Record<string, string> = authorization && url.origin === start.origin ? { authorization } : {};
    const response = await fetch(`${url.origin}${url.pathname}${url.search}`, { headers, redirect: "manual", signal });
    if (response.ok) return readBody(response, url);
    await response.body?.cancel();
    const { status } = response;
    const location = response.headers.get("location");
    if (status === 404) return undefined;
    // GitHub gives some of its rate limits as 403.
    const isLimited = status === 429 || (status === 403 && response.headers.has("retry-after"));
    if (status >= 500 || status === 408 || isLimited) throw new Busy(response);
    if (status >= 400 || !location) throw failure(url, `HTTP status ${status}`);
    url = webAddress(location, url);
  }
  throw failure(start, `more than ${MAX_REDIRECTS} redirects`);
}

async function readBody(response: Response, url: URL): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw failure(url, `it is over the limit of ${MAX_BYTES / 2 ** 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

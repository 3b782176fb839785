// HTTP requests to the coordinator, repeated as Trino's client protocol says.
import { randomBytes } from "node:crypto";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, WhorlError } from "@whorl/core";
import type { TrinoProfile } from "./profile.ts";

export interface HttpRequest {
  readonly method: "POST" | "GET" | "DELETE";
  readonly url: URL;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly signal?: AbortSignal;
}

export interface Response {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly lists: IncomingMessage["headersDistinct"];
  readonly body: string;
}

const PASSING_STATUSES: readonly number[] = [429, 502, 503, 504];
const PASSING_ERRORS = /^(ECONN\w+|EPIPE|ETIMEDOUT|EAI_AGAIN|E(HOST|NET)UNREACH)$/;
/** A coordinator answers within a second or so, however long the query takes. */
const SILENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 60_000;

function pauseAfter(tries: number, retryAfter: string | undefined): number {
  const asked =
    retryAfter && (/^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now());
  return Math.min(LONGEST_PAUSE_MS, Math.max(0, asked || 100 * 2 ** tries));
}

export class Transport {
  readonly profile: TrinoProfile;
  /** The source of every query that this engine sends, by which another build can find them. */
  readonly source = `whorl-${randomBytes(8).toString("hex")}`;
  readonly #plain = new http.Agent({ keepAlive: true });
  readonly #secure: https.Agent;
  readonly #turns = new Map<string, Promise<unknown>>();
  #hasAnswered = false;
  /** A coordinator that is down is not waited for again by each node. */
  #isDown = false;

  constructor(profile: TrinoProfile) {
    this.profile = profile;
    this.#secure = new https.Agent({ keepAlive: true, ...profile.tls });
  }

  #once({ method, url, headers, body, signal }: HttpRequest): Promise<Response> {
    const { authorization } = this.profile;
    const isSecure = url.protocol === "https:";
    const all = { ...this.profile.headers, ...headers, ...(isSecure && authorization && { authorization }) };
    const options = { method, headers: all, signal, timeout: SILENCE_MS, agent: isSecure ? this.#secure : this.#plain };
    return new Promise((resolve, reject) => {
      const request = (isSecure ? https : http).request(url, options, (response) => {
        const { statusCode: status = 0, headersDistinct: lists } = response;
        text(response).then((content) => resolve({ status, headers: response.headers, lists, body: content }), reject);
      });
      request.on("timeout", () =>
        request.destroy(Object.assign(new Error("it did not answer"), { code: "ETIMEDOUT" })),
      );
      request.on("error", reject).end(body);
    });
  }

  #failure(cause: string): WhorlError {
    const { host } = this.profile.url;
    if (this.#hasAnswered) {
      return new WhorlError("CONNECTION_LOST", `the connection to Trino at ${host} was lost: ${cause}`, {
        hint: "Run `whorl retry` once the coordinator is back.",
      });
    }
    return new WhorlError("CONNECTION_FAILED", `cannot connect to Trino at ${host}: ${cause}`, {
      hint: "Check that the coordinator is up, and the target's host, port, method, credentials and cert in profiles.yml.",
    });
  }

  /** Any request is safe to repeat: a posted query waits for its first GET, and a page is given again until the next is asked for. */
  async send(request: HttpRequest): Promise<Response> {
    for (let tries = 0; ; tries++) {
      const isLast = this.#isDown || tries >= this.profile.retries;
      const response = await this.#once(request).catch((error: NodeJS.ErrnoException) => {
        if (!isLast && PASSING_ERRORS.test(error.code ?? "")) return undefined;
        this.#isDown ||= isLast && !request.signal?.aborted;
        if (/wrong version number/.test(error.message)) throw this.#failure("that port does not speak HTTPS");
        throw this.#failure(messageOf(error instanceof AggregateError ? error.errors[0] : error));
      });
      if (response && response.status < 300) {
        this.#hasAnswered = true;
        this.#isDown = false;
        return response;
      }
      if (response && (isLast || !PASSING_STATUSES.includes(response.status))) {
        throw this.#failure(`HTTP ${response.status} ${response.body.trim().split("\n")[0]?.slice(0, 200)}`.trim());
      }
      await sleep(pauseAfter(tries, response?.headers["retry-after"]), undefined, { signal: request.signal });
    }
  }

  /** Starts the work once all earlier work with this key has ended. */
  inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#turns.get(key) ?? Promise.resolve()).then(work, work);
    this.#turns.set(key, result);
    return result;
  }

  close(): void {
    this.#plain.destroy();
    this.#secure.destroy();
  }
}

// HTTP requests to the coordinator, repeated as Trino's client protocol says.
import { randomBytes } from "node:crypto";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, pauseBeforeRetry, WhorlError } from "@whorl/core";
import { Cookies } from "./cookies.ts";
import type { TrinoProfile } from "./profile.ts";

export interface HttpRequest {
  readonly method: "POST" | "GET" | "DELETE";
  readonly url: URL;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** Those of its query. */
  readonly cookies: Cookies;
  readonly signal?: AbortSignal;
}

export interface Response {
  /** Where the answer came from, after any redirects. */
  readonly url: URL;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly lists: IncomingMessage["headersDistinct"];
  readonly body: string;
}

const PASSING_STATUSES: readonly number[] = [429, 502, 503, 504];
const PASSING_ERRORS = /^(ECONN\w+|EPIPE|ETIMEDOUT|EAI_AGAIN|E(HOST|NET)UNREACH)$/;
/** A coordinator answers within a second or so, however long the query takes. */
const SILENCE_MS = 60_000;
const REDIRECTS: readonly number[] = [301, 302, 307, 308];
const MAX_REDIRECTS = 10;

/** A gateway under load may cut an answer down to its headers. */
function isEmptyPage({ method }: HttpRequest, { status, body }: Response): boolean {
  return status === 200 && method !== "DELETE" && body.trim() === "";
}

export class Transport {
  readonly profile: TrinoProfile;
  /** The source of every query that this engine sends, by which another build can find them. */
  readonly source = `whorl-${randomBytes(8).toString("hex")}`;
  /** The latest of all queries, for the next to start with. */
  readonly cookies = new Cookies();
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

  #headersFor({ url, headers, cookies }: HttpRequest): Record<string, string> {
    const { profile } = this;
    const credentials = url.origin === profile.url.origin ? profile.credentials : {};
    const cookie = [credentials.cookie ?? [], cookies.toSend(url)].flat().join("; ");
    return { ...profile.headers, ...credentials, ...headers, ...(cookie && { cookie }) };
  }

  #once(given: HttpRequest): Promise<Response> {
    const { method, url, body, cookies, signal } = given;
    const isSecure = url.protocol === "https:";
    const agent = isSecure ? this.#secure : this.#plain;
    const options = { method, headers: this.#headersFor(given), signal, timeout: SILENCE_MS, agent };
    return new Promise((resolve, reject) => {
      const request = (isSecure ? https : http).request(url, options, (response) => {
        const { statusCode: status = 0, headers, headersDistinct: lists } = response;
        cookies.keep(url, lists["set-cookie"] ?? []);
        text(response).then((content) => resolve({ url, status, headers, lists, body: content }), reject);
      });
      request.on("timeout", () =>
        request.destroy(Object.assign(new Error("it did not answer"), { code: "ETIMEDOUT" })),
      );
      request.on("error", reject).end(body);
    });
  }

  /** A redirected request keeps its method and its body. */
  async #following(request: HttpRequest): Promise<Response> {
    let { url } = request;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await this.#once({ ...request, url });
      const { location } = response.headers;
      if (!location || !REDIRECTS.includes(response.status)) return response;
      const next = new URL(location, url);
      if (next.protocol !== "https:" && next.protocol !== url.protocol)
        throw new Error(`it redirects to ${next.protocol}//${next.host}, which is not HTTPS`);
      url = next;
    }
    throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  }

  #refusal({ url, status, body }: Response): WhorlError {
    if (status === 200) return this.#failure("its answer was empty");
    const cause = `HTTP ${status} ${body.trim().split("\n")[0]?.slice(0, 200)}`.trim();
    const { origin } = this.profile.url;
    if (url.origin === origin || (status !== 401 && status !== 403)) return this.#failure(cause);
    return new WhorlError("CONNECTION_FAILED", `Trino at ${origin} sent whorl on to ${url.origin}: ${cause}`, {
      hint: "Credentials and http_headers go only to the target's own scheme, host and port. Name that address in profiles.yml, or have the gateway pass requests on itself.",
    });
  }

  #failure(cause: string): WhorlError {
    const { host } = this.profile.url;
    if (this.#hasAnswered) {
      return new WhorlError("CONNECTION_LOST", `the connection to Trino at ${host} was lost: ${cause}`, {
        hint: "Try again once the coordinator is back.",
        isTransient: true,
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
      const response = await this.#following(request).catch((error: NodeJS.ErrnoException) => {
        if (!isLast && PASSING_ERRORS.test(error.code ?? "")) return undefined;
        this.#isDown ||= isLast && !request.signal?.aborted;
        if (/wrong version number/.test(error.message)) throw this.#failure("that port does not speak HTTPS");
        throw this.#failure(messageOf(error instanceof AggregateError ? error.errors[0] : error));
      });
      const isEmpty = response && isEmptyPage(request, response);
      if (response && response.status < 300 && !isEmpty) {
        this.#hasAnswered = true;
        this.#isDown = false;
        return response;
      }
      if (response && (isLast || !(isEmpty || PASSING_STATUSES.includes(response.status))))
        throw this.#refusal(response);
      await sleep(pauseBeforeRetry(response?.headers["retry-after"], 100 * 2 ** tries), undefined, {
        signal: request.signal,
      });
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

// Stands between whorl and the tests' Trino, and keeps each statement that is sent.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { servers } from "../support/engines.ts";

/** How many of these a build sends depends only on how long it runs. */
const RENEWS_LOCK = /^comment on view \S+_lock_/;

/** `profile` points a target at the recorder. `take` gives the statements since it was last called. Each statement waits for `before`. */
export async function recordTrino(before = async (_statement: string) => {}) {
  const { host, trino } = servers();
  const statements: string[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const body = await text(incoming);
    if (incoming.method === "POST" && !RENEWS_LOCK.test(body)) statements.push(body);
    if (incoming.method === "POST") await before(body);
    const { method, url: path, headers } = incoming;
    request({ host, port: trino.port, method, path, headers }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
    })
      .on("error", () => outgoing.destroy())
      .end(body);
  }).listen(0, host);
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { profile: { port: server.address().port }, take: () => statements.splice(0) };
}

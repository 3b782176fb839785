// A webhook on loopback.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Answer = { status: number; headers?: Record<string, string>; body?: string } | "hang up";

/** Each request gets the next of `answers`, and then 200. */
export async function listen(...answers: Answer[]) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(JSON.parse(await text(request)));
    const answer = answers.shift() ?? { status: 200 };
    if (answer === "hang up") request.socket.destroy();
    else response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => void server.close().closeAllConnections());
  return { bodies, url: `http://127.0.0.1:${server.address().port}/token-123` };
}

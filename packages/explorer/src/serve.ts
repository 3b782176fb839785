// Serves the page and dbt's two artifacts beside it, and nothing else of target/.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import { type AddressInfo, isIP } from "node:net";
import { join } from "node:path";
import { messageOf, WhorlError } from "@whorl/core";

const TEXT = "text/plain; charset=utf-8";
const FILES = new Map([
  ["index.html", "text/html; charset=utf-8"],
  ["manifest.json", "application/json"],
  ["catalog.json", "application/json"],
]);

export interface ServeOptions {
  readonly dir: string;
  readonly host: string;
  /** 0 takes any free one. */
  readonly port: number;
  readonly signal: AbortSignal;
  readonly onListening: (url: string) => void;
}

type Reply = readonly [status: number, type: string, body: string | Buffer];

/** Another site's name can be pointed at this machine, so on loopback only this machine's own names are answered. */
function isOwnName(header: string | undefined, host: string): boolean {
  const name = (header ?? "").replace(/:\d+$|[[\]]/g, "").toLowerCase();
  return isIP(name) !== 0 || name === "localhost" || name === host.toLowerCase();
}

async function reply({ method, url = "/", headers, socket }: IncomingMessage, options: ServeOptions): Promise<Reply> {
  const loopback = /^(::ffff:)?127\.|^::1$/.test(socket.localAddress ?? "");
  if (loopback && !isOwnName(headers.host, options.host)) return [403, TEXT, "Open this page as localhost."];
  if (method !== "GET" && method !== "HEAD") return [405, TEXT, "Only GET is served."];
  const name = url.replace(/^\/|\?.*/g, "") || "index.html";
  const type = FILES.get(name);
  const body = type && (await readFile(join(options.dir, name)).catch(() => undefined));
  return type && body ? [200, type, body] : [404, TEXT, "Not found."];
}

/** Returns once `signal` aborts. Files are read at each request, so a reload shows a page that was generated again. */
export async function serveDocs(options: ServeOptions): Promise<void> {
  const { dir, host, port, signal, onListening } = options;
  if (!existsSync(join(dir, "index.html"))) {
    throw new WhorlError("NO_DOCS", `${dir} has no index.html.`, { hint: "Run 'whorl docs generate' first." });
  }
  const server = createServer(async (request, response) => {
    const [status, type, body] = await reply(request, options);
    response.writeHead(status, { "content-type": type, "cache-control": "no-cache" }).end(body);
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use." : messageOf(error);
    throw new WhorlError("CANNOT_LISTEN", `Port ${port} of ${host} cannot be served: ${cause}`, {
      hint: "Choose another with --port; 0 takes any that is free.",
    });
  }
  onListening(`http://${isIP(host) === 6 ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`);
  if (!signal.aborted) await once(signal, "abort");
  server.close().closeAllConnections();
  await once(server, "close");
}

// Counts the times that a client waits for a server, through a relay on loopback.
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";

const LOOPBACK = "127.0.0.1";

/** `work` is given the port to connect to. The count includes those of the log-in. */
export async function countRoundTrips(port: number, work: (port: number) => Promise<unknown>): Promise<number> {
  let trips = 0;
  const relay = createServer((client) => {
    const server = connect(port, LOOPBACK);
    let asked = false;
    client.on("data", () => {
      asked = true;
    });
    server.on("data", () => {
      trips += Number(asked);
      asked = false;
    });
    for (const socket of [client, server]) socket.on("error", () => socket.destroy());
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, LOOPBACK), "listening");
  await work((relay.address() as AddressInfo).port).finally(() => relay.close());
  return trips;
}

// A source that changes just before a query reads it, and changes back just after. Only a server lets that happen.
import { once } from "node:events";
import { Socket } from "node:net";
import type { Deed } from "./changes.ts";
import type { Warehouse } from "./warehouse.ts";

export type Flicker = readonly [there: Deed, back: Deed];

export const FLICKERS: Flicker[] = [
  [{ sql: ["insert into @feed (id, v) values (9, 1)"] }, { sql: ["delete from @feed where id = 9"] }],
  [{ sql: ["update @feed set v = v + 1"] }, { sql: ["update @feed set v = v - 1"] }],
];

/** It happens around the first table that `work` makes from the source `feed`. Gives whether there was one. */
export async function withFlicker(warehouse: Warehouse, [there, back]: Flicker, work: () => Promise<unknown>) {
  const { write } = Socket.prototype;
  const readsFeed = new RegExp(`create (unlogged )?table [^;]* as\\b[^;]*"${warehouse.schema}"\\."feed"`);
  let hasHappened = false;
  Socket.prototype.write = function (message, ...rest) {
    if (hasHappened || !readsFeed.test(String(message))) return write.call(this, message, ...rest);
    hasHappened = true;
    // While a socket has this listener, the server's answer is kept from the driver.
    const hold = (): void => {};
    this.on("readable", hold);
    void (async () => {
      await warehouse.apply(there);
      write.call(this, message, ...rest);
      await once(this, "readable");
      await warehouse.apply(back);
    })().finally(() => this.off("readable", hold));
    return true;
  };
  await work().finally(() => Object.assign(Socket.prototype, { write }));
  return hasHappened;
}

// Sessions that pass their calls on to another.
import { type QueryPort, unlessRefused } from "@whorl/core";
import type { Session } from "@whorl/warehouse";

/** A session, a part of one, or what a template queries through. */
export type Querying = Pick<QueryPort, "query" | "describe" | "columns">;

/** A session that passes each call on to the one that `current` gives, but for the methods in `own`. */
export function forwarding<Port extends Querying>(current: () => Port, own: Partial<Session> = {}): Port {
  return new Proxy(own, {
    get(_own, name): unknown {
      const session = current();
      const member: unknown = Reflect.get(own, name) ?? Reflect.get(session, name);
      return typeof member === "function" && name !== "onStatement" ? member.bind(session) : member;
    },
    set: (_own, name, value) => Reflect.set(current(), name, value),
  }) as Port;
}

/** The same as `port`, with all SQL put through `redirect` first. `own` has the look-ups that must agree with that. */
export function redirected<Port extends Querying>(
  port: Port,
  redirect: (sql: string) => Promise<string>,
  own: Partial<Session>,
): Port {
  // The result's type offers only the methods that the port has.
  const plain = port as Querying as Session;
  return forwarding(() => port, {
    query: async (sql) => plain.query(await redirect(sql)),
    run: async (sql) => plain.run(await redirect(sql)),
    describe: async (sql) => plain.describe(await redirect(sql)),
    describeAsTable: plain.describeAsTable && (async (sql) => plain.describeAsTable?.(await redirect(sql)) ?? []),
    queryCost: async (sql) => unlessRefused(redirect(sql).then((text) => plain.queryCost?.(text))),
    create: async (table, content, existing) =>
      plain.create(table, { ...content, sql: await redirect(content.sql) }, existing),
    ...own,
  });
}

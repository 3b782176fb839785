// Tells tests of each round trip that a session of the `staged` engine would make to a warehouse across a network.
import { channel } from "node:diagnostics_channel";
import type { Session } from "../../../packages/warehouse/src/engine.ts";

/** Each message is a statement, or the name of a method that stands for one. */
export const roundTrips = channel("whorl:test:round-trips");

/** The methods whose SQL is the driver's own. Each counts as one statement, the least that any engine needs for it. */
const ONE_STATEMENT = new Set([
  ...["catalog", "relations", "tables", "schemas", "find", "columns", "describe", "viewDefinition", "routines"],
  ...["ambient", "tableVersion", "tableVersions", "checksum", "seal", "createSchema", "insertRows", "lock"],
  ...["userObjects", "relationRules", "drifted"],
]);

export function reportingRoundTrips(session: Session): Session {
  // All other SQL passes through `execute`, one statement at a time.
  const { execute } = Object.getPrototypeOf(session);
  Reflect.set(session, "execute", (sql: string, fetch: boolean) => {
    roundTrips.publish(sql);
    return execute.call(session, sql, fetch);
  });
  return new Proxy(session, {
    set: (_target, name, value) => Reflect.set(session, name, value),
    get(_target, name: string) {
      const member = Reflect.get(session, name);
      if (typeof member !== "function" || name === "onStatement" || name === "viewQueries") return member;
      if (!ONE_STATEMENT.has(name)) return member.bind(session);
      return async (...args: unknown[]) => {
        roundTrips.publish(name);
        const result = await member.apply(session, args);
        if (name !== "lock") return result;
        return () => {
          roundTrips.publish("unlock");
          return result();
        };
      };
    },
  });
}

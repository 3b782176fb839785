// The reasons whose words are put together from parts.
import { expect, test } from "vitest";
import { cureText, reasonText } from "../src/index.ts";

const clock = { kind: "volatile sql", what: "clock", excerpt: "now()" };
const windows = (count: number, rest = {}) => ({
  ...{ kind: "windows", windows: Array.from({ length: count }, (_, at) => [2 * at, 2 * at + 1]), batches: 1, ...rest },
});

test.each([
  [{ kind: "changed", what: "var", name: "rate", before: "1", after: "2" }, "var rate: 1 → 2"],
  [{ kind: "changed", what: "var", name: "rate", before: "1" }, "var rate changed"],
  [{ kind: "changed", what: "config", name: "unlogged", before: null, after: "true" }, "config unlogged: unset → true"],
  [{ kind: "changed", what: "input", name: "orders" }, "orders changed"],
  [{ kind: "changed", what: "part", name: "post-hook" }, "its post-hook changed"],
  [{ kind: "unsettled", why: "overwritten" }, "something else has written it"],
  [{ kind: "unsettled", why: "overwritten", writer: "loader" }, "loader has written it"],
  [{ kind: "hook", hook: "pre-hook", what: "defines", subject: "f" }, "has a pre-hook that defines f()"],
  [{ kind: "indirect", through: "recent", unknown: clock }, "reads recent, which calls now()"],
  [windows(0, { keptUpTo: "7" }), "no window to run, keeping its rows up to 7, which its inputs cannot give back"],
  [windows(1, { provisional: true }), "window [0, 1), as its inputs stand now"],
  [windows(5, { batches: 9 }), "windows [0, 1), [2, 3), [4, 5), [6, 7) and 1 more in 9 batches"],
])("%j", (reason, text) => {
  expect(reasonText(reason)).toBe(text);
});

test("an unknown behind a view has the cure of its cause", () => {
  expect(cureText({ kind: "indirect", through: "recent", unknown: clock })).toContain("ignore_clock");
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { wildcard } from "../src/selection/wildcard.ts";

test.each([
  ["stg_[op]*", "stg_orders", true],
  ["stg_[!op]*", "stg_orders", false],
  ["v[1-3]", "v2", true],
  ["v[1-3]", "v-", false],
  ["[]]", "]", true],
  ["a[b", "a[b", true],
  ["a.c*", "abc", false],
  ["?", "📚", true],
  ["Orders*", "orders", false],
])("%s on %s is %s", (pattern, text, matches) => {
  expect(wildcard(pattern)(text)).toBe(matches);
});

test("agrees with a regular expression", () => {
  const expressions = { a: "a", b: "b", "*": ".*", "?": ".", "[ab]": "[ab]", "[!a]": "[^a]" };
  const patterns = fc.array(fc.constantFrom(...Object.keys(expressions)), { maxLength: 6 });
  const texts = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 6 });
  const agrees = (pieces, text) =>
    wildcard(pieces.join(""))(text) ===
    new RegExp(`^${pieces.map((piece) => expressions[piece]).join("")}$`).test(text);
  fc.assert(fc.property(patterns, texts, agrees), { seed: 3, numRuns: 3000 });
});

test("many stars do not multiply the work", () => {
  expect(wildcard(`${"*a".repeat(50)}b`)("a".repeat(500))).toBe(false);
});

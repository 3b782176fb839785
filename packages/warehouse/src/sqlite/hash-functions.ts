// The SQL functions with which rows are hashed by window.
import type Database from "better-sqlite3";

const HASH_RANGE = 2 ** 48;

/** Adds the two functions that the dialect's `hashing` calls on a row's text. */
export function addHashFunctions(db: Database.Database): void {
  const hashOf = (text: unknown): number =>
    Number.parseInt(process.getBuiltinModule("node:crypto").hash("md5", String(text)).slice(0, 12), 16);
  db.function("_whorl_hash", { deterministic: true }, (text: unknown) => BigInt(hashOf(text)));
  db.aggregate<number>("_whorl_hash_sum", {
    start: 0,
    step: (sum, text) => (sum + hashOf(text)) % HASH_RANGE,
    result: (sum) => BigInt(sum),
  });
}

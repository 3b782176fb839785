// The hash behind fingerprints, staging names and cache keys: 64-bit xxhash, as 16 hex digits.
import xxhash from "xxhash-wasm";

export type Hash = (text: string) => string;

/** Compiles the WebAssembly module. Call it once a command, and pass the function down. */
export async function loadHash(): Promise<Hash> {
  const { h64ToString } = await xxhash();
  return (text) => h64ToString(text);
}

// Selection, fingerprints and cursor windows: facts in, decisions out. No I/O.
export * from "./fingerprint/index.ts";
export * from "./selection/index.ts";

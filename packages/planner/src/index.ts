// Selection, fingerprints and cursor windows: facts in, decisions out. No I/O.

export * from "./cursor/index.ts";
export * from "./fingerprint/index.ts";
export * from "./selection/index.ts";

// Every decision, from selection to cursor windows: facts in, decisions out. No I/O, and no clock.

export * from "./cursor/index.ts";
export * from "./decisions/index.ts";
export * from "./fingerprint/index.ts";
export * from "./history/index.ts";
export * from "./selection/index.ts";

// What whorl keeps in the warehouse: build records and windows, through Kysely, with their migrations.
export { createStateStore } from "./fingerprints.ts";
export { type Draft, StateCache, type StateReader } from "./state-cache.ts";
export type { FingerprintRow, StateStore } from "./store.ts";
export { WINDOWS_TABLE, WindowLog } from "./windows.ts";

// One interface to every engine, and the state that whorl keeps in the warehouse.
export type * from "./engine.ts";
export { fileStampOf, opensInBackground } from "./files.ts";
export { openEngine } from "./open.ts";
export { createStateStore } from "./state/fingerprints.ts";
export { type FingerprintRow, STATE_TABLE, type StateStore } from "./state/store.ts";
export { WINDOWS_TABLE, WindowLog } from "./state/windows.ts";
export { StatementError } from "./statement-error.ts";

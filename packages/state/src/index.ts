// What whorl keeps in the warehouse: build records and windows, through Kysely, with their migrations.
export { type HistoryRow, HistoryStore } from "./history.ts";
export { KnownTables, type StateRows, type TableFacts } from "./known-tables.ts";
export { isStoredHashOf } from "./migration.ts";
export { readStateAhead } from "./read-ahead.ts";
export { type RecordDraft, StateCache } from "./state-cache.ts";
export { StateReader } from "./state-reader.ts";
export { type FingerprintRow, StateStore } from "./store.ts";
export { WINDOWS_TABLE, WindowLog, type WindowRow } from "./windows.ts";
export type { KeptRows, WithheldNode, Withholding } from "./withholding.ts";

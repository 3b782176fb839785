// dbt's selection language.
export type { NodeTest } from "./by-name.ts";
export type { History } from "./methods.ts";
export { selectNodes } from "./select.ts";
export { compareWithManifest, compareWithRecords } from "./state.ts";
export { wildcard } from "./wildcard.ts";

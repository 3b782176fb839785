// The names of the tables in which whorl keeps its state.
import { OWN_PREFIX } from "@whorl/core";

export const STATE_TABLE = `${OWN_PREFIX}fingerprints`;
export const HISTORY_TABLE = `${OWN_PREFIX}history`;

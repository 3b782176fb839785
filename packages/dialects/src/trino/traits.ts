// What Trino and its dbt adapter have and lack.
import type { Traits } from "../traits.ts";

export const traits: Traits = {
  typed: true,
  widensText: false,
  comparesEveryType: true,
  countsByCollation: true,
  schemas: "with database",
  temporarySchema: undefined,
  nameBytes: Infinity,
  hasComments: true,
  hasMerge: true,
  convertsText: false,
  hasSeries: false,
  hasTransactions: false,
  // An expression becomes one Java method, and a thousand are too many for that.
  caseComparisons: 50,
  rowId: undefined,
  materializes: "",
  correlatesExpressions: true,
  cascades: false,
  renamesInFull: true,
  truncate: "delete from",
  writesIndirectly: false,
  refusals: { syntax: /mismatched input/, cast: /conver|cannot (be )?cast/i, denied: /Access Denied/ },
  hasMergeClauses: false,
  hasOnTableExists: true,
  hasExternalLocation: false,
  hasTableFunctions: false,
  copiesSeeds: false,
  keyImpliesReplace: false,
  microbatchMerges: false,
};

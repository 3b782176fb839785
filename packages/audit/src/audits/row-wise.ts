// Which audits can judge a batch by itself.
import type { AuditNode } from "@whorl/core";
import { ROW_COUNT, thresholdsOf } from "./audit.ts";

const BUILT_IN = /^(?:not_null|unique|accepted_values|relationships)$/;

/** By package, the audits whose verdict on a row depends on no other row of the table. */
const PACKAGED: Readonly<Record<string, RegExp>> = {
  dbt_utils: /^(?:expression_is_true|accepted_range|not_accepted_values|not_empty_string)$/,
  dbt_expectations:
    /^expect_column_(?:values_to_(?:(?:not_)?(?:be_null|be_in_set|match_\w+)|be_between)|value_lengths_to_\w+|pair_values_\w+)$/,
};

/** Whether it is a delta audit: `audit_delta` says so, or it is known to hold row by row. */
export function isRowWise({ config, test_metadata: metadata }: AuditNode): boolean {
  if (typeof config.audit_delta === "boolean") return config.audit_delta;
  if (!metadata) return false;
  const { name, namespace } = metadata;
  if (namespace === null || namespace === "dbt") return BUILT_IN.test(name);
  return Object.hasOwn(PACKAGED, namespace) && Boolean(PACKAGED[namespace]?.test(name));
}

/**
 * Whether a pass on a table and a pass on each batch added to it make a pass on the result. That takes a built-in that
 * allows no failing row, and no `where`, which could look at other rows.
 */
export function addsUp(node: AuditNode): boolean {
  const { failCalc, warnIf, errorIf } = thresholdsOf(node);
  const { test_metadata: metadata, config } = node;
  const isStrict = failCalc === ROW_COUNT && [warnIf, errorIf].every((condition) => /^\s*!=\s*0\s*$/.test(condition));
  const isBuiltIn = metadata && (metadata.namespace ?? "dbt") === "dbt" && BUILT_IN.test(metadata.name);
  return Boolean(isBuiltIn) && isStrict && !config.where;
}

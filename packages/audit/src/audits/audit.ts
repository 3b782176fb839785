// An audit that is ready to run, and the settings that turn its rows into a count and a verdict.
import type { AuditNode, Cell } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { trimStatement } from "@whorl/sql";
import { enclosed } from "../check.ts";

export interface Audit {
  readonly node: AuditNode;
  /** The query for its failing rows. */
  readonly sql: string;
  /** Statements to run first. */
  readonly header?: string;
  /** The SQL that names what it reads. Set only for one of the four built-ins that no macro overrides. */
  readonly subject?: string;
  readonly onView?: boolean;
  /** The project's own way to count its failures, in place of whorl's statement. */
  readonly measure?: () => Promise<readonly (readonly Cell[])[]>;
}

/** Runs `work`, which sends a statement for these audits alone. The caller notes its time and its cost. */
export type OnBehalfOf = <T>(audits: readonly Audit[], work: () => Promise<T>) => Promise<T>;

export interface Thresholds {
  /** An aggregate over the failing rows. */
  readonly failCalc: string;
  /** What follows that aggregate in a comparison: `!= 0`. */
  readonly warnIf: string;
  readonly errorIf: string;
}

export interface Measure {
  readonly failures: number;
  readonly shouldWarn: boolean;
  readonly shouldError: boolean;
}

export const ROW_COUNT = "count(*)";

export function thresholdsOf({ config }: AuditNode): Thresholds {
  return {
    failCalc: String(config.fail_calc ?? ROW_COUNT),
    warnIf: String(config.warn_if ?? "!= 0"),
    errorIf: String(config.error_if ?? "!= 0"),
  };
}

/** The rows that count against an audit: no more than its `limit`. */
export function failingRows({ node, sql }: Audit, dialect: Dialect): string {
  const limit = node.config.limit ?? undefined;
  if (limit === undefined) return trimStatement(sql, dialect.syntax);
  return `select * from ${enclosed(sql, dialect)} _whorl_limited limit ${limit}`;
}

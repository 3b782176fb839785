// What a build leaves in the warehouse about an audit that found bad rows among those that it then did not publish.
import type { Relation } from "@whorl/core";
import type { FingerprintRow } from "./store.ts";

/** The row has this before the audit's unique id. Its `definition` is empty, so that it is never taken for a build record. */
export const WITHHOLDING_PREFIX = "withheld:";
const VERSION = 1;

export interface WithheldNode {
  readonly id: string;
  /** The version of what was published under its name at the time. */
  readonly published: string;
  /** For a view whose query had not changed: it is withheld only for as long as one of the others is. */
  readonly isSameView?: true;
}

/** One of the nodes whose new rows the audit read. With neither `table` nor `query` it is a view, whose SQL is not stored. */
export interface KeptRows extends WithheldNode {
  /** The staging or delta table. */
  readonly table?: Relation;
  /** What the node would have held, where that is more than the rows of `table`. */
  readonly query?: string;
}

export interface Withholding {
  readonly held: readonly WithheldNode[];
  /** Each after those that it reads. Empty where the rows could not be kept. */
  readonly kept: readonly KeptRows[];
  /** False where the audit could not run, or failed for finding no row. */
  readonly hasBadRows: boolean;
  /** Whether that build stored the audit's failures. */
  readonly isStored: boolean;
}

/** Without a withholding, the body of a row that ends the last one. */
export function bodyOf(withholding: Withholding | undefined): object {
  return { version: VERSION, withholding };
}

export function withholdingIn({ body }: FingerprintRow): Withholding | undefined {
  const { version, withholding } = JSON.parse(body);
  return version === VERSION ? withholding : undefined;
}

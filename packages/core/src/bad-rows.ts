// The rows that fail an audit. They are a user's data, so they are in no result, and reach no log or artifact.
import type { AuditNode } from "./node.ts";
import type { ResultSet } from "./query.ts";

export interface BadRows extends Pick<ResultSet, "columns" | "rows"> {
  readonly audit: AuditNode;
  /** Whether there are more than these. */
  readonly hasMore: boolean;
  /** What was read: the rows that a build withheld, the audit's stored failures, or the published rows. */
  readonly read: "withheld" | "stored" | "published";
  /** The relations that hold those, as SQL names them. A view that was withheld has none. */
  readonly tables: readonly string[];
  /** The names of the nodes that it reads or holds back, and whose new rows are still withheld. */
  readonly withheld: readonly string[];
}

// The counts that effects give. A table that cannot be read has none, and fails its node in its own time.
import { unlessRefused } from "@whorl/core";
import { type ReadSession, StatementError } from "@whorl/warehouse";

/** The count of each expression's values, in one scan. `from` is what follows that word. */
export async function countsOf(
  session: Pick<ReadSession, "query">,
  from: string,
  expressions: readonly string[],
): Promise<readonly number[]> {
  const counts = expressions.map((expression, at) => `count(${expression}) as n${at}`);
  const result = await unlessRefused(session.query(`select ${counts.join(", ")} from ${from}`), StatementError);
  return result?.rows[0]?.map(Number) ?? [];
}

export async function rowsIn(session: ReadSession, from: string): Promise<number | undefined> {
  return (await countsOf(session, from, ["*"]))[0];
}

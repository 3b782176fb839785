// What is known of a Python model before it runs: its code, the modules of the project's that it imports, and its refs.
import { canonicalJson, type Node, type Rendered, type SqlNode, type Unknown } from "@whorl/core";
import type { SurveyContext } from "./context.ts";
import { type HashedSql, readSql } from "./reading.ts";

/** Its code can read anything, so only the project can say that it reads no more than its refs. */
export function pythonUnknowns({ config }: Node): Unknown[] {
  return config.skip_unchanged === true ? [] : [{ kind: "python" }];
}

/** `readSql` for either language. Any Python model may depend on the order of its inputs' rows. */
export function readRendered(context: SurveyContext, node: SqlNode, { sql, python }: Rendered): HashedSql {
  if (!python) return readSql(context, sql);
  const own = python.isIncremental ? [`select * from ${python.this.name}`] : [];
  const queries = [...python.inputs.map((input) => input.sql), ...own];
  const { footprint } = readSql(context, queries.map((query) => `(${query}\n)`).join(" union all ") || "select 1");
  const hash = context.hash(canonicalJson([node.raw_code, python, context.moduleVersion(node)]));
  return { hash, footprint: { ...footprint, readsOrder: true } };
}

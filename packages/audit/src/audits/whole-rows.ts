// Three of the built-in audits give only the values at fault. A person needs the rows that hold them.
import type { AuditNode, Rendered, RenderOptions } from "@whorl/core";
import type { CheckContext } from "../check.ts";

/** By audit, the column of its result that has those values. */
const VALUE_COLUMNS: ReadonlyMap<string, string> = new Map([
  ["unique", "unique_field"],
  ["accepted_values", "value_field"],
  ["relationships", "from_field"],
]);

/** The query for the whole rows that fail the audit, with equal values side by side. Any other audit's is its own. */
export async function renderWholeRows(
  node: AuditNode,
  { renderer, dialect }: Pick<CheckContext, "renderer" | "dialect">,
  options: RenderOptions,
): Promise<Rendered> {
  const own = await renderer.render(node, options);
  const { name = "", namespace } = node.test_metadata ?? {};
  const values = VALUE_COLUMNS.get(name);
  const isOverridden = Object.keys(own.reads.macros).some((macro) => macro.endsWith(`test_${name}`));
  if (!values || (namespace ?? "dbt") !== "dbt" || isOverridden) return own;
  // As a template, so that `where`, deferral and ephemeral models mean what they do to the audit.
  const [model, column] = ["model", "column_name"].map((key) => `{{ _dbt_generic_test_kwargs['${key}'] }}`);
  const raw_code = `select * from ${dialect.spelling.tableHidesColumn ? `(select * from ${model})` : model}
where (${column}) in (select ${values} from (\n${node.raw_code}\n) _whorl_failing)
order by ${column}`;
  return renderer.render({ ...node, raw_code }, options);
}

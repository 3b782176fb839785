// The table that takes the place of one whose columns a rollback changes.
import { definitionsOf } from "@whorl/audit";
import { type Column, type ModelNode, type Relation, stringList, unlessRefused } from "@whorl/core";
import { columnList, findColumn } from "@whorl/dialects";
import type { Content } from "@whorl/warehouse";
import type { Work } from "../publish/node-work.ts";

type Contract = Content["contract"];

/** The model's constraints, as far as they are about these columns. */
async function contractOf({ worker }: Work, node: ModelNode, columns: readonly Column[]): Promise<Contract> {
  const declared = Object.values(node.columns);
  const [template] = declared;
  if (!template) return undefined;
  const infos = columns.map((column) => {
    const constraints = declared.find(({ name }) => findColumn([column], name))?.constraints ?? [];
    return [column.name, { ...template, name: column.name, quote: true, data_type: column.type, constraints }];
  });
  const fits = (names: readonly string[]): boolean => names.every((name) => findColumn(columns, name));
  const constraints = node.constraints.filter((each) => fits(stringList(each.columns)));
  const exact = { ...node, contract: { ...node.contract, alias_types: false } };
  const definitions = await definitionsOf(exact, worker.checks, { columns: Object.fromEntries(infos), constraints });
  return { definitions, columns: columns.map(({ name }) => name) };
}

/** No later build gives an incremental model its constraints, so it gets them here, unless its earlier rows break them. Call it outside a transaction. */
export async function remadeTable(
  work: Work,
  columns: readonly Column[],
  sql: string,
): Promise<{ readonly table: Relation; readonly contract: Contract }> {
  const {
    node,
    worker: { checks, request },
  } = work;
  const { session, dialect } = checks;
  if (node?.resource_type === "model" && node.contract.enforced) {
    const table = await work.workTable("stage");
    const contract = await unlessRefused(contractOf(work, node, columns));
    if (contract && (await unlessRefused(session.create(table, { kind: "table", sql, contract }, undefined))))
      return { table, contract };
    const text = `The earlier rows of ${node.name} do not fit its contract, so its table has no constraints until a --full-refresh.`;
    request.emit({ kind: "log", level: "info", text });
  }
  const table = await work.workTable("stage");
  await session.createEmpty(table, columns, undefined);
  await session.run(`insert into ${dialect.name(table)} (${columnList(dialect, columns)})\n${sql}`);
  return { table, contract: undefined };
}

// Checks a built warehouse against rows worked out here, without SQL.
import type { Client } from "./client.ts";
import { CEILING, type Generated } from "./generate.ts";

/** Each relation's row count, and its amounts summed with a weight that ties them to their ids. */
export function expectedTotals({ seeds, models }: Generated): Map<string, string> {
  const amounts = new Map([...seeds].map(([name, values]) => [name, Int32Array.from(values)]));
  const totals = new Map<string, string>();
  for (const { name, kind, first, addend } of models) {
    const added = (at: number): number => (typeof addend === "number" ? addend : (amounts.get(addend)?.[at] ?? 0));
    const own = (amounts.get(first) ?? new Int32Array()).map((amount, at) => (amount + added(at)) % CEILING);
    amounts.set(name, own);
    const sum = own.reduce((total, amount, at) => total + amount * (1 + ((at + 1) % 7)), 0);
    if (kind !== "ephemeral") totals.set(name, `${own.length} ${sum}`);
  }
  return totals;
}

export async function checkRows(client: Client, expected: ReadonlyMap<string, string>): Promise<void> {
  for (const [name, wanted] of expected) {
    const [row] = await client.query(`select count(*), sum(amount * (1 + id % 7)) from ${name}`);
    const found = row?.join(" ");
    if (found !== wanted) throw new Error(`${name} has the wrong rows: its count and sum are ${found}, not ${wanted}`);
  }
}

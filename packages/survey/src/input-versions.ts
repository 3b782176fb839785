// What is known of one input's version, and how those of several add up.
import type { Hash, Relation, Unknown } from "@whorl/core";
import { areAllVersioned, distinct, hashEntries, type InputFacts, ORDER_INPUT } from "@whorl/planner";
import type { FileListing } from "./file-versions.ts";
import type { Observed } from "./observed.ts";
import type { SecuredTable } from "./row-security.ts";

export interface InputVersions extends InputFacts {
  readonly readsSelf: boolean;
  /** The tables that are read in the end. They are checked again after a write. */
  readonly leaves: readonly Relation[];
  /** So are these. */
  readonly files: readonly FileListing[];
  readonly observed?: readonly Observed[];
  /** Whether any of the tables is a source whose version follows from its rows alone. */
  readonly hasChecksums?: boolean;
  /** Those of the tables that have row security. */
  readonly secured?: readonly SecuredTable[];
}

export interface Version extends Omit<InputVersions, "versions"> {
  readonly value: string;
  /** For a function: whether it depends on the order of the rows that its caller gives it. */
  readonly readsOrder?: boolean;
  /** It holds only for this reader at this moment, and so is not cached. */
  readonly provisional: boolean;
}

export const PLAIN: Version = {
  value: "",
  unknowns: [],
  awaited: [],
  readsSelf: false,
  leaves: [],
  files: [],
  provisional: false,
};

export function unknown(reason: Unknown): Version {
  return { ...PLAIN, unknowns: [reason] };
}

export function behind(through: string, unknowns: readonly Unknown[]): Unknown[] {
  return unknowns.map((each) => ({ kind: "indirect", through, unknown: each }));
}

/** What some SQL reads: each input's version by its key, and what else has none. */
export interface SqlReads {
  readonly inputs: Map<string, Version>;
  readonly own: Unknown[];
  readonly readsOrder: boolean;
}

export function combine({ inputs, own, readsOrder }: SqlReads, hash: Hash): InputVersions & { provisional: boolean } {
  const versions: Record<string, string> = {};
  const orders: Record<string, string> = {};
  for (const [key, input] of inputs) {
    if (input.value !== "" && areAllVersioned(input)) versions[key] = input.value;
    if (input.order !== undefined) orders[key] = input.order;
  }
  const all = [...inputs.values()];
  const awaited = [...new Set(all.flatMap((input) => input.awaited))];
  const order = awaited.length === 0 && Object.keys(orders).length > 0 ? hashEntries(orders, hash) : undefined;
  if (readsOrder && order !== undefined) versions[ORDER_INPUT] = order;
  return {
    ...{ versions, order, awaited },
    unknowns: distinct([...own, ...all.flatMap(({ unknowns }) => unknowns)]),
    leaves: [...new Set(all.flatMap(({ leaves }) => leaves))],
    files: [...new Set(all.flatMap(({ files }) => files))],
    observed: [...new Set(all.flatMap(({ observed = [] }) => observed))],
    hasChecksums: all.some(({ hasChecksums }) => hasChecksums),
    secured: [...new Set(all.flatMap(({ secured }) => secured ?? []))],
    emptied: all.find(({ emptied }) => emptied)?.emptied,
    readsSelf: all.some(({ readsSelf }) => readsSelf),
    provisional: all.some(({ provisional }) => provisional),
  };
}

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

const NONE: readonly never[] = [];

/** The items of each input's list, without the repeats. Most lists are empty or alone, and then none is made. */
function unionOf<T>(inputs: readonly Version[], listOf: (input: Version) => readonly T[] | undefined): readonly T[] {
  if (inputs.length === 1) return listOf(inputs[0] as Version) ?? NONE;
  let first: readonly T[] = NONE;
  let all: Set<T> | undefined;
  for (const input of inputs) {
    const list = listOf(input) ?? NONE;
    if (first.length === 0) first = list;
    else for (const item of list) all = (all ?? new Set(first)).add(item);
  }
  return all ? [...all] : first;
}

export function combine({ inputs, own, readsOrder }: SqlReads, hash: Hash): InputVersions & { provisional: boolean } {
  // Without a prototype, V8 makes no hidden class for each new name.
  const versions: Record<string, string> = Object.create(null);
  const orders: Record<string, string> = Object.create(null);
  const all = [...inputs.values()];
  let isOrdered = false;
  inputs.forEach((input, key) => {
    if (input.value !== "" && areAllVersioned(input)) versions[key] = input.value;
    if (input.order !== undefined) orders[key] = input.order;
    isOrdered ||= input.order !== undefined;
  });
  const awaited = unionOf(all, (input) => input.awaited);
  const order = awaited.length === 0 && isOrdered ? hashEntries(orders, hash) : undefined;
  if (readsOrder && order !== undefined) versions[ORDER_INPUT] = order;
  const unknowns = own.concat(unionOf(all, (input) => input.unknowns));
  return {
    versions,
    order,
    awaited,
    unknowns: unknowns.length > 1 ? distinct(unknowns) : unknowns,
    leaves: unionOf(all, (input) => input.leaves),
    files: unionOf(all, (input) => input.files),
    observed: unionOf(all, (input) => input.observed),
    hasChecksums: all.some((input) => input.hasChecksums),
    secured: unionOf(all, (input) => input.secured),
    emptied: all.find((input) => input.emptied)?.emptied,
    readsSelf: all.some((input) => input.readsSelf),
    provisional: all.some((input) => input.provisional),
  };
}

// What a forced twin cannot show, since it would make the same mistake: rows that a cursor model lacks, and a stale copy
// that is read without a word.
import { modelOf, nodesOf, selectedBy, withAncestors } from "./graph.ts";
import { EVENTS } from "./names.ts";
import type { Build } from "./publishing.ts";
import { relationOf } from "./warehouse.ts";
import type { Model } from "./world.ts";

/** By relation, every model that it has been published from, the latest last. */
export type Published = ReadonlyMap<string, readonly Model[]>;

const copiesEvents = ({ kind, inputs, hook }: Model) => kind === "cursor" && inputs[0] === EVENTS && !hook;

/** `events` loses no row, so a cursor model of it must hold each of its ids, however late it came or whoever deleted it. */
export function missingRowFaults({ world, command, run, after }: Build, published: Published): string[] {
  if (run.code !== 0 || command.options.includes("--empty")) return [];
  return selectedBy(world, command.selector).flatMap((name) => {
    const relation = relationOf(command.target, name);
    if (!published.get(relation)?.every(copiesEvents) || modelOf(world, name)?.kind !== "cursor") return [];
    const missing = after.events?.map(([id]) => id).filter((id) => !after[relation]?.some(([held]) => held === id));
    return missing?.length ? `WRONG SKIP: the cursor model ${relation} lacks the events ${missing.join(", ")}` : [];
  });
}

/** An ancestor whose copy in prod was built as another shape of query must be named. */
export function silentDeferralFaults({ world, command, run }: Build, published: Published): string[] {
  if (run.code !== 0 || !command.options.includes("--defer-to")) return [];
  const selected = selectedBy(world, command.selector);
  const ancestors = selected.flatMap((name) => withAncestors(world, name));
  return nodesOf(world).flatMap((name) => {
    const [model, built] = [modelOf(world, name), published.get(`prod.${name}`)?.at(-1)];
    if (!model || !built || model.kind === "ephemeral" || selected.includes(name) || !ancestors.includes(name))
      return [];
    const isNamed = new RegExp(`Stale upstreams.*\\b${name}\\b`).test(run.output);
    return model.shape === built.shape || isNamed ? [] : `WRONG SKIP: prod's outdated ${name} was read without a word`;
  });
}

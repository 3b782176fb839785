// Effects in English, and in the form that programs get. Only reporters call this.
import { counted } from "./counts.ts";
import type { DataEffect, DiscardCause } from "./effect.ts";
import { reasonText } from "./reason-text.ts";

const DISCARDED_BY: Readonly<Record<DiscardCause, string>> = {
  full_refresh: "the full refresh",
  replay: "replay_on_change: full",
  materialization: "its new materialization",
};

const FATES = {
  removed: "it was removed or renamed",
  disabled: "it is disabled",
  moved: "its relation has another name now",
  ephemeral: "it is ephemeral now",
};

function some(count: number | undefined, noun: string): string {
  return count === undefined ? `its ${noun}s` : counted(count, noun);
}

/** It completes "the node …". */
export function effectText(effect: DataEffect): string {
  switch (effect.kind) {
    case "keeps_old_rows": {
      const rows = effect.rows === undefined ? "rows" : `up to ${counted(effect.rows, "row")}`;
      return `keeps ${rows} that its old logic made (${effect.edits.map(reasonText).join("; ")}), until they are rebuilt`;
    }
    case "drops_column":
      return `drops the column ${effect.column}, with ${some(effect.values, "value")}`;
    case "retypes_column":
      return `retypes the column ${effect.column} from ${effect.from} to ${effect.to}, with ${some(effect.values, "value")}`;
    case "discards_history":
      return `discards its history: ${DISCARDED_BY[effect.cause]} replaces ${some(effect.rows, "row")}`;
    case "orphans": {
      const { relation, rows, history, cause } = effect;
      const held = rows === undefined && !history ? "" : `, with ${some(rows, "row")}${history ? " of history" : ""}`;
      return `orphans ${relation}${held}: ${FATES[cause]}`;
    }
    case "blocked_by_view": {
      const { view, owner, columns } = effect;
      const needs = columns.length > 0 ? `needs ${columns.join(", ")} unchanged` : "would have to be made again";
      return `is blocked by the view ${view}, which belongs to ${owner} and ${needs}`;
    }
  }
}

type Described<Effect> = Effect extends { readonly edits: unknown }
  ? Omit<Effect, "edits"> & { readonly edits: readonly string[] }
  : Effect;

/** An effect with its words. `kind` is its first key. */
export type DescribedEffect = Described<DataEffect> & { readonly message: string };

export function describedEffect(effect: DataEffect): DescribedEffect {
  const message = effectText(effect);
  if (effect.kind !== "keeps_old_rows") return { ...effect, message };
  return { ...effect, edits: effect.edits.map(reasonText), message };
}

// A cursor model's windows, as one of the reasons of its action.
import type { Reason } from "@whorl/core";
import { type Cutting, countBatches } from "./batches.ts";
import type { Override } from "./overrides.ts";
import { type Position, positionText } from "./position.ts";
import type { CursorSettings } from "./settings.ts";
import type { Window } from "./windows.ts";

type Planned = Cutting & { readonly windows: readonly Window[]; readonly keptBefore: Position | undefined };

/** `isAhead` says that an input is still to be built. There is no `plan` if that input could not be read. */
export function windowsReason(
  { type }: CursorSettings,
  plan: Planned | undefined,
  override: Override | undefined,
  isAhead: boolean,
): Reason {
  const text = ({ start, end }: Window): [string, string] => [positionText(type, start), positionText(type, end)];
  const { start, end } = override ?? {};
  const asked = start === undefined || end === undefined ? undefined : { start, end };
  if (!plan) return asked ? { kind: "windows", windows: [text(asked)], batches: 1 } : { kind: "windows pending" };
  return {
    kind: "windows",
    windows: plan.windows.map(text),
    batches: countBatches(plan, plan.windows),
    keptUpTo: plan.keptBefore === undefined ? undefined : positionText(type, plan.keptBefore - 1n),
    provisional: isAhead && !asked,
  };
}

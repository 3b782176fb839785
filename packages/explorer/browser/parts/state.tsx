// A state's word, sign and colour. The sign tells states apart where colour does not.
import type { JSX } from "preact";
import type { NodeState } from "../../src/site.ts";
import type { Item } from "../data.ts";
import { itemHref } from "../route.ts";

/** The worst first. A sign is a path in a square of 16. */
export const STATES: Readonly<Record<NodeState, { readonly label: string; readonly sign: string }>> = {
  failed: { label: "Failed", sign: "M5.5 5.5l5 5m0-5l-5 5" },
  withheld: { label: "Withheld", sign: "M6.2 5v6m3.6-6v6" },
  failing: { label: "Check failed", sign: "M8 4.5v4m0 2.8v.1" },
  warned: { label: "Warned", sign: "M8 4.5v4m0 2.8v.1" },
  blocked: { label: "Blocked", sign: "M5 11l6-6" },
  built: { label: "Built", sign: "M4.8 8.3l2.2 2.2 4.2-4.7" },
  passed: { label: "Passed", sign: "M4.8 8.3l2.2 2.2 4.2-4.7" },
  unchanged: { label: "Unchanged", sign: "M5 6.3h6m-6 3.4h6" },
  none: { label: "Not run", sign: "" },
};

const NAMES_SHOWN = 3;
const ORDER = Object.keys(STATES) as NodeState[];

export function worstFirst(a: { readonly state: NodeState }, b: { readonly state: NodeState }): number {
  return ORDER.indexOf(a.state) - ORDER.indexOf(b.state);
}

export function isTrouble({ state }: { readonly state: NodeState }): boolean {
  return state === "failed" || state === "withheld" || state === "failing" || state === "warned";
}

/** For use within a drawing. */
export function SignShape({ state, at }: { readonly state: NodeState; readonly at?: string }): JSX.Element {
  const { sign } = STATES[state];
  return (
    <g class={`sign ${state}`} transform={at && `translate(${at})`}>
      <circle cx="8" cy="8" r={sign ? 7.5 : 5} />
      <path d={sign} />
    </g>
  );
}

export function Sign({ state }: { readonly state: NodeState }): JSX.Element {
  return (
    <svg class="sign" width="16" height="16" viewBox="0 0 16 16" role="img" aria-label={STATES[state].label}>
      <SignShape state={state} />
    </svg>
  );
}

export function Badge({ state, count }: { readonly state: NodeState; readonly count?: number }): JSX.Element {
  const { label } = STATES[state];
  return (
    <span class={`badge ${state}`}>
      <span aria-hidden="true">
        <Sign state={state} />
      </span>
      {count === undefined ? label : `${count.toLocaleString()} ${label.toLowerCase()}`}
    </span>
  );
}

/** How many there are in each state. */
export function Tally({ of }: { readonly of: readonly { readonly state: NodeState }[] }): JSX.Element {
  const groups = Map.groupBy([...of].sort(worstFirst), ({ state }) => state);
  return (
    <div class="row">
      {[...groups].map(([state, { length }]) => (
        <Badge key={state} state={state} count={length} />
      ))}
    </div>
  );
}

export function ItemLink({
  item,
  state = item.state,
}: {
  readonly item: Item;
  readonly state?: NodeState;
}): JSX.Element {
  return (
    <a class="item" href={itemHref(item)}>
      <Sign state={state} />
      <span>{item.name}</span>
    </a>
  );
}

/** The failures upstream that kept a blocked item from running: nodes, unit tests or audits. */
function blockersOf(item: Item): Item[] {
  const blocked = new Set([item]);
  const blockers = new Set<Item>();
  for (const { parents, checkedBy } of blocked) {
    for (const check of checkedBy) if (check.state === "failed") blockers.add(check);
    for (const parent of parents) {
      if (parent.state === "blocked" || parent.kind === "ephemeral") blocked.add(parent);
      else if (isTrouble(parent) && parent.state !== "warned") blockers.add(parent);
    }
  }
  return [...blockers].filter(({ type, decision }) => type !== "source" || decision?.command !== "source freshness");
}

function listed(items: readonly Item[]): string {
  const names = items.slice(0, NAMES_SHOWN).map(({ name }) => name);
  return names.join(", ") + (items.length > NAMES_SHOWN ? ` and ${items.length - NAMES_SHOWN} more` : "");
}

/** One line on why the item is in its state. */
export function reasonOf(item: Item): string {
  const { decision, state, checkedBy } = item;
  const troubled = checkedBy.filter(isTrouble);
  if ((state === "failing" || state === "warned") && troubled.length > 0) return listed(troubled);
  if (state === "blocked") {
    const blockers = blockersOf(item);
    return blockers.length > 0 ? `Blocked by ${listed(blockers)}` : (decision?.message ?? "The run did not reach it.");
  }
  return (isTrouble(item) && decision?.message) || decision?.reasons.join("; ") || "";
}

// A state's word, sign and colour. The sign tells states apart where colour does not.
import type { JSX } from "preact";
import type { NodeState } from "../../src/site.ts";
import type { Item } from "../data.ts";
import { itemHref } from "../route.ts";
import { explanation, laterPhrase, listOf, type Phrase, plainText } from "../wording.ts";
import "../styles/runs.css";

/** The worst first. A sign is a path in a square of 16. */
export const STATES: Readonly<Record<NodeState, { readonly label: string; readonly sign: string }>> = {
  failed: { label: "Failed", sign: "M5.5 5.5l5 5m0-5l-5 5" },
  uncompiled: { label: "Not compiling", sign: "M6.3 5.5L4.2 8l2.1 2.5m3.4-5L11.8 8l-2.1 2.5" },
  withheld: { label: "Withheld", sign: "M6.2 5v6m3.6-6v6" },
  failing: { label: "Check failed", sign: "M8 4.5v4m0 2.8v.1" },
  waived: { label: "Waived", sign: "M4.5 8h7M9 5.5L11.5 8 9 10.5" },
  warned: { label: "Warned", sign: "M8 4.5v4m0 2.8v.1" },
  blocked: { label: "Blocked", sign: "M5 11l6-6" },
  skipped: { label: "Skipped", sign: "M5 8h6" },
  "old-pass": { label: "Passed on old rows", sign: "M8 4.6V8l2.3 1.5" },
  built: { label: "Built", sign: "M4.8 8.3l2.2 2.2 4.2-4.7" },
  passed: { label: "Passed", sign: "M4.8 8.3l2.2 2.2 4.2-4.7" },
  unchanged: { label: "Unchanged", sign: "M5 6.3h6m-6 3.4h6" },
  none: { label: "Not run", sign: "" },
};

const ORDER = Object.keys(STATES) as NodeState[];

export function worstFirst(a: { readonly state: NodeState }, b: { readonly state: NodeState }): number {
  return ORDER.indexOf(a.state) - ORDER.indexOf(b.state);
}

export function isTrouble({ state }: { readonly state: NodeState }): boolean {
  return ORDER.indexOf(state) < ORDER.indexOf("blocked");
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

/** Why the item is in its state. One that is in place names the checks that gave it its state. */
export function causeOf(item: Item): Phrase {
  const { decision, state, checkedBy, fault } = item;
  if (state === "uncompiled") return [`It does not compile: ${fault}`];
  if (decision?.state === state) return explanation(decision);
  const troubled = checkedBy.filter((check) => check.state === (state === "failing" ? "failed" : state));
  const verb = state === "failing" ? " failed" : state === "waived" ? " failed, and was waived" : " warned";
  return troubled.length > 0 ? [...listOf(troubled), verb] : [];
}

/** The same as one line, with the place of an error and what has happened since. */
export function reasonOf(item: Item): string {
  const own = item.decision?.state === item.state ? item.decision : undefined;
  const { place } = own?.fault ?? item.faultDetails ?? {};
  const [cause = ""] = plainText(causeOf(item)).split("\n");
  const since = own?.since?.map((note) => plainText(laterPhrase(note))) ?? [];
  return [place ? `${cause} (${place})` : cause, ...since].map((text) => text.replace(/\.$/, "")).join(". ");
}

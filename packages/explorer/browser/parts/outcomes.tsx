// The results of a build that share a state, each with its reasons. Only the first few are drawn until more are asked for.
import type { JSX } from "preact";
import type { Decision, NodeState } from "../../src/site-runs.ts";
import type { Item } from "../data.ts";
import { durationText } from "../format.ts";
import { useRemembered } from "../visits.ts";
import { DecisionDetails } from "./decision.tsx";
import { ItemLink, STATES } from "./state.tsx";

const MORE = 100;

export interface Outcome {
  readonly item: Item;
  readonly decision: Decision;
  readonly state: NodeState;
}

function Row({ outcome: { item, decision, state } }: { readonly outcome: Outcome }): JSX.Element {
  const { duration, reasons } = decision;
  const now = item.decision?.state ?? state;
  return (
    <li class={state}>
      <div class="head">
        <ItemLink item={item} state={state} />
        <span class="type">{item.kind}</span>
        {state === "built" && <span class="muted">{reasons.join("; ")}</span>}
        {duration > 0 && <small>{durationText(duration)}</small>}
      </div>
      <DecisionDetails decision={decision} />
      {item.owner && <p class="muted">Owned by {item.owner}</p>}
      {now !== state && <p class="later">Its state now: {STATES[now].label.toLowerCase()}.</p>}
    </li>
  );
}

interface OutcomesProps {
  readonly title: string;
  readonly of: readonly Outcome[];
  /** How many are drawn at first. */
  readonly first: number;
}

export function Outcomes({ title, of, first }: OutcomesProps): JSX.Element | null {
  const [more, setMore] = useRemembered(`more of ${title}`, 0);
  if (of.length === 0) return null;
  const shown = of.slice(0, first + more);
  const left = of.length - shown.length;
  const button = left > 0 && (
    <button type="button" onClick={() => setMore(more + MORE)}>
      Show {Math.min(left, MORE)}
      {shown.length > 0 && " more"}
    </button>
  );
  return (
    <section class="outcomes" aria-label={title}>
      <header>
        <h2>
          {title} <span class="muted">{of.length.toLocaleString()}</span>
        </h2>
        {shown.length === 0 && button}
      </header>
      {shown.length > 0 && (
        <ul class="card">
          {shown.map((outcome) => (
            <Row key={outcome.item.id} outcome={outcome} />
          ))}
        </ul>
      )}
      {shown.length > 0 && button}
    </section>
  );
}

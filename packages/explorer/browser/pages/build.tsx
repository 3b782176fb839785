// The last build: what went wrong and why, where the time went, and what became of the rest.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Decision, LastBuild, NodeState } from "../../src/site-runs.ts";
import { type Item, items, site } from "../data.ts";
import { durationText, timeText } from "../format.ts";
import { ItemTable } from "../parts/item-table.tsx";
import { type Outcome, Outcomes } from "../parts/outcomes.tsx";
import { isTrouble, STATES, Tally } from "../parts/state.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { useRemembered } from "../visits.ts";

/** The states that are listed above the timeline and below it, and how many of each are drawn at first. */
const ABOVE = { failed: 20, withheld: 20, waived: 10, warned: 10, blocked: 10, skipped: 10 };
const BELOW = { built: 10, "old-pass": 10, passed: 0, unchanged: 0 };
/** A build with more results than this gets a filter, and a list shows this many that match it. */
const FEW = 20;

/** Whoever reads a blocked exposure has to be told, and a check follows from its node. */
function rankOf({ item }: Outcome): number {
  return item.type === "exposure" ? 0 : item.checks ? 2 : 1;
}

function outcomesOf({ results }: LastBuild): Outcome[] {
  return results.map(({ entry, decision: own }) => {
    const item = items[entry] as Item;
    const decision = own ?? (item.decision as Decision);
    return { item, decision, state: decision.state };
  });
}

/** The troubles that the build's own lists do not show. A node whose check failed is left to that check. */
function otherTroubles(outcomes: readonly Outcome[]): Item[] {
  const listed = new Map(outcomes.map(({ item, state }) => [item, state]));
  const isOwn = ({ state, decision }: Item): boolean => state === "uncompiled" || state === decision?.state;
  return items.filter((item) => isTrouble(item) && isOwn(item) && listed.get(item) !== item.state);
}

function verdictOf({ error, wasInterrupted }: LastBuild, outcomes: readonly Outcome[]): string | undefined {
  if (wasInterrupted) return "It was interrupted.";
  if (outcomes.length === 0) return error === undefined ? "Nothing that it acts on was selected." : undefined;
  const isIdle = ({ item, state }: Outcome): boolean =>
    state === "unchanged" || state === (item.type === "operation" ? "built" : "passed");
  const isAllIdle = outcomes.every(isIdle) && outcomes.some(({ state }) => state === "unchanged");
  return isAllIdle ? "Nothing had changed, so nothing was built." : undefined;
}

function Build({ build }: { readonly build: LastBuild }): JSX.Element {
  const { command, at, duration, error } = build;
  const [filter, setFilter] = useRemembered("filter", "");
  const { outcomes, sorted, timeline } = useMemo(() => {
    const all = outcomesOf(build);
    const timeline = <Timeline build={build} outcomes={all} />;
    return { outcomes: all, sorted: all.toSorted((a, b) => rankOf(a) - rankOf(b)), timeline };
  }, [build]);
  const wanted = filter.trim().toLowerCase();
  const matching = sorted.filter(({ item }) => item.name.toLowerCase().includes(wanted));
  const byState = Map.groupBy(matching, ({ state }) => state);
  const lists = (firsts: Partial<Record<NodeState, number>>): JSX.Element[] =>
    (Object.entries(firsts) as [NodeState, number][]).map(([state, first]) => (
      <Outcomes key={state} title={STATES[state].label} of={byState.get(state) ?? []} first={wanted ? FEW : first} />
    ));
  const verdict = verdictOf(build, outcomes);
  return (
    <article>
      <p class="path">
        {command} · {timeText(at)} · {durationText(duration)}
      </p>
      <h1>Last build</h1>
      <div class="summary">
        <Tally of={outcomes} />
        {outcomes.length > FEW && (
          <input
            type="search"
            aria-label="Filter by name"
            placeholder="Filter by name"
            value={filter}
            onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          />
        )}
      </div>
      {verdict && <p>{verdict}</p>}
      {error !== undefined && (
        <section class="card decision failed" aria-label="Error">
          <strong>It stopped with an error</strong>
          <p class="cause">{error}</p>
        </section>
      )}
      {wanted && matching.length === 0 && <p class="muted">Nothing in this build has such a name.</p>}
      {lists(ABOVE)}
      {!wanted && <ItemTable title="Also needs attention" of={otherTroubles(outcomes)} />}
      {!wanted && timeline}
      {lists(BELOW)}
    </article>
  );
}

export function BuildPage(): JSX.Element {
  if (site.build) return <Build build={site.build} />;
  return (
    <article>
      <h1>Last build</h1>
      <p>
        None is on record for this target. Run <code>whorl build</code>, then <code>whorl docs generate</code>.
      </p>
    </article>
  );
}

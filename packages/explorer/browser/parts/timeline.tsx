// A build over time: what each worker did, the critical path, and what took longest.
import type { ComponentChildren, JSX } from "preact";
import type { LastBuild, Stretch, Work } from "../../src/site-runs.ts";
import { counted, durationText } from "../format.ts";
import { itemHref } from "../route.ts";
import { listOf } from "../wording.ts";
import type { Outcome } from "./outcomes.tsx";
import { ItemLink, STATES, worstFirst } from "./state.tsx";
import { Words } from "./words.tsx";

const SLOWEST = 15;
/** A check that takes fewer milliseconds than this counts towards the critical path, and has no row in it. */
const QUICK_CHECK = 100;
/** Round times, in milliseconds. */
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1000, 60_000].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  3_600_000,
];
/** The share of the axis that has ticks. The rest is room for the last one's label. */
const TICKED = 0.75;
/** The least shares of the period at which a bar is set off from the next, and at which it has its name. */
const WIDE = 1 / 250;
const NAMED = 1 / 25;

/** The time that the charts cover: from the start of the first work to the end of the last. */
interface Period {
  readonly start: number;
  readonly length: number;
}

/** Of audits that share a statement, `main` is the one that fared worst. */
interface Bar extends Work {
  readonly main: Outcome;
  readonly others: readonly Outcome[];
  readonly isCritical: boolean;
}

function periodOf(work: readonly Work[]): Period {
  const stretches = work.flatMap((each) => each.stretches);
  const start = stretches.reduce((least, each) => Math.min(least, each.start), Infinity);
  return { start, length: stretches.reduce((most, { end }) => Math.max(most, end - start), 1) };
}

function Axis({ period: { length } }: { readonly period: Period }): JSX.Element {
  const step = TICK_STEPS.find((each) => each * 7 >= length) ?? length / 7;
  const ticks = Array.from({ length: Math.ceil((TICKED * length) / step) }, (_, at) => at * step);
  return (
    <div class="ticks" aria-hidden="true">
      {ticks.map((tick) => (
        <span key={tick} style={{ left: `${(100 * tick) / length}%` }}>
          {tick === 0 ? "0" : durationText(tick)}
        </span>
      ))}
    </div>
  );
}

interface StretchesProps {
  readonly of: readonly Stretch[];
  readonly outcome: Outcome;
  readonly period: Period;
  readonly isNamed?: boolean;
}

function Stretches({ of, outcome: { item, state }, period, isNamed }: StretchesProps): JSX.Element {
  const kind = item.checks ? "of-check" : item.type === "operation" ? "of-hook" : "";
  return (
    <>
      {of.map(({ start, end }) => {
        const share = (end - start) / period.length;
        const style = { left: `${(100 * (start - period.start)) / period.length}%`, width: `${100 * share}%` };
        return (
          <span key={start} class={`bar ${state} ${kind} ${share >= WIDE ? "apart" : ""}`} style={style}>
            {isNamed && share >= NAMED && item.name}
          </span>
        );
      })}
    </>
  );
}

function titleOf({ main: { item, state }, others, time }: Bar): string {
  const shared = others.length > 0 ? ` and ${counted(others.length, "other audit")}` : "";
  return `${item.name}${shared}: ${STATES[state].label}, ${durationText(time)}`;
}

interface ChartProps {
  readonly title: string;
  readonly note: string;
  readonly period: Period;
  readonly children: ComponentChildren;
}

function Chart({ title, note, period, children }: ChartProps): JSX.Element {
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="muted">{note}</span>
      </header>
      <div class="card times">
        <Axis period={period} />
        {children}
      </div>
    </section>
  );
}

function Lanes({ bars, period }: { readonly bars: readonly Bar[]; readonly period: Period }): JSX.Element {
  const parts = bars.flatMap((bar) =>
    [...Map.groupBy(bar.stretches, ({ worker }) => worker)].map(([worker, stretches]) => ({ bar, worker, stretches })),
  );
  const lanes = [...Map.groupBy(parts, ({ worker }) => worker)].sort(([a], [b]) => a - b);
  return (
    <>
      {lanes.map(([worker, own]) => (
        <div key={worker} class="worker">
          <span class="muted">Worker {worker}</span>
          <div class="rail lane">
            {own.map(({ bar, stretches }) => (
              <a
                key={bar.results.join()}
                class={bar.isCritical ? "critical" : undefined}
                href={itemHref(bar.main.item)}
                tabIndex={-1}
                title={titleOf(bar)}
              >
                <Stretches of={stretches} outcome={bar.main} period={period} isNamed />
              </a>
            ))}
          </div>
        </div>
      ))}
    </>
  );
}

function Rows({ bars, period }: { readonly bars: readonly Bar[]; readonly period: Period }): JSX.Element {
  return (
    <>
      {bars.map(({ results, main, others, time, stretches }) => (
        <div key={results.join()} class="timed">
          <div class="name">
            <ItemLink item={main.item} state={main.state} />
            <small>{durationText(time)}</small>
            {others.length > 0 && (
              <p class="muted">
                <Words phrase={["in one statement with ", ...listOf(others.map(({ item }) => item))]} />
              </p>
            )}
          </div>
          <div class="rail">
            <Stretches of={stretches} outcome={main} period={period} />
          </div>
        </div>
      ))}
    </>
  );
}

/** `outcomes` has one for each of the build's results. */
export function Timeline({
  build: { work, criticalPath },
  outcomes,
}: {
  readonly build: LastBuild;
  readonly outcomes: readonly Outcome[];
}): JSX.Element | null {
  if (work.length === 0) return null;
  const period = periodOf(work);
  const path = new Set(criticalPath);
  const bars = work.map((each, position): Bar => {
    const [main, ...others] = each.results.map((at) => outcomes[at] as Outcome).sort(worstFirst) as [Outcome];
    const isQuickCheck = main.item.checks !== undefined && each.time < QUICK_CHECK;
    return { ...each, main, others, isCritical: path.has(position) && !isQuickCheck };
  });
  const critical = bars.filter(({ isCritical }) => isCritical);
  const time = criticalPath.reduce((sum, position) => sum + (work[position]?.time ?? 0), 0);
  const unlisted = critical.length < path.size ? ", with its quick checks" : "";
  return (
    <>
      <Chart title="Timeline" note="Outlined: the critical path. Striped: checks. Dotted: hooks." period={period}>
        <Lanes bars={bars} period={period} />
      </Chart>
      {critical.length > 0 && (
        <Chart
          title="Critical path"
          note={`${durationText(time)}${unlisted}. More workers cannot shorten this chain.`}
          period={period}
        >
          <Rows bars={critical} period={period} />
        </Chart>
      )}
      <Chart title="Slowest" note="Checks are timed apart from their models." period={period}>
        <Rows bars={bars.toSorted((a, b) => b.time - a.time).slice(0, SLOWEST)} period={period} />
      </Chart>
    </>
  );
}

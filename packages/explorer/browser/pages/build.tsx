// The last build over time: what each worker did, the critical path, and the slowest nodes.
import type { JSX } from "preact";
import type { BuildTimeline, TimelineBar } from "../../src/site.ts";
import { type Item, items, site } from "../data.ts";
import { counted, durationText, timeText } from "../format.ts";
import { ItemLink, isTrouble, STATES, Tally } from "../parts/state.tsx";
import { itemHref } from "../route.ts";

const SLOWEST = 15;
/** Round times, in milliseconds. */
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1000, 60_000].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  3_600_000,
];
/** The least shares of the period at which a bar is set off from the next, and at which it has its name. */
const WIDE = 1 / 250;
const NAMED = 1 / 25;

/** The time that the charts cover: from the first node's start to the last one's end. */
interface Period {
  readonly start: number;
  readonly length: number;
}

const itemOf = ({ entry }: TimelineBar): Item => items[entry] as Item;
const lengthOf = ({ start, end }: TimelineBar): number => end - start;

function periodOf(spans: readonly TimelineBar[]): Period {
  const start = spans.reduce((least, span) => Math.min(least, span.start), Infinity);
  return { start, length: spans.reduce((most, { end }) => Math.max(most, end - start), 1) };
}

/** Leaves out what ran within another's time on the same worker, as a model's checks do. */
function outermost(spans: readonly TimelineBar[]): TimelineBar[] {
  const busyUntil = new Map<number, number>();
  return spans
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ worker, start, end }) => {
      if (end <= Math.max(start, busyUntil.get(worker) ?? 0)) return false;
      busyUntil.set(worker, end);
      return true;
    });
}

function placeOf(span: TimelineBar, { start, length }: Period): { left: string; width: string } {
  return { left: `${(100 * (span.start - start)) / length}%`, width: `${(100 * lengthOf(span)) / length}%` };
}

function Axis({ period: { length } }: { readonly period: Period }): JSX.Element {
  const step = TICK_STEPS.find((each) => each * 7 >= length) ?? length / 7;
  const ticks = Array.from({ length: Math.ceil((0.95 * length) / step) }, (_, at) => at * step);
  return (
    <div class="axis" aria-hidden="true">
      {ticks.map((tick) => (
        <span key={tick} style={{ left: `${(100 * tick) / length}%` }}>
          {tick === 0 ? "0" : durationText(tick)}
        </span>
      ))}
    </div>
  );
}

function Workers({ build, period }: { readonly build: BuildTimeline; readonly period: Period }): JSX.Element {
  const critical = new Set(build.criticalPath.map((at) => build.spans[at]));
  const share = (span: TimelineBar): number => lengthOf(span) / period.length;
  // The longest first, so that a check that ran within its model's time is drawn over it. Slivers of those are left out.
  const inner = build.spans.filter((span) => share(span) >= WIDE || isTrouble(span) || critical.has(span));
  const timed = [...new Set([...outermost(build.spans), ...inner])].sort((a, b) => lengthOf(b) - lengthOf(a));
  const classOf = (span: TimelineBar): string => {
    const marks = { critical: critical.has(span), check: itemOf(span).checks, wide: share(span) >= WIDE };
    return ["bar", span.state, ...Object.entries(marks).flatMap(([name, has]) => (has ? name : []))].join(" ");
  };
  const lanes = [...Map.groupBy(timed, ({ worker }) => worker)].sort(([a], [b]) => a - b);
  return (
    <div class="card chart">
      <span />
      <Axis period={period} />
      {lanes.map(([worker, spans]) => (
        <div key={worker} class="line">
          <span class="muted">Worker {worker}</span>
          <div class="track lane">
            {spans.map((span) => (
              <a
                key={span.entry}
                class={classOf(span)}
                style={placeOf(span, period)}
                href={itemHref(itemOf(span))}
                tabIndex={-1}
                title={`${itemOf(span).name}: ${STATES[span.state].label}, ${durationText(lengthOf(span))}`}
              >
                {share(span) >= NAMED && !itemOf(span).checks && itemOf(span).name}
              </a>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

interface RowsProps {
  readonly title: string;
  readonly note?: string;
  readonly spans: readonly TimelineBar[];
  readonly period: Period;
}

function Rows({ title, note, spans, period }: RowsProps): JSX.Element | null {
  if (spans.length === 0) return null;
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="muted">{note}</span>
      </header>
      <div class="card chart named">
        <span />
        <Axis period={period} />
        {spans.map((span) => (
          <div key={span.entry} class="line">
            <div class="label">
              <ItemLink item={itemOf(span)} state={span.state} />
              <small>{durationText(lengthOf(span))}</small>
            </div>
            <div class="track">
              <span class={`bar ${span.state}`} style={placeOf(span, period)} />
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}

export function BuildPage(): JSX.Element {
  const { build } = site;
  if (!build) {
    return (
      <article>
        <h1>Last build</h1>
        <p>
          None is on record for this target. Run <code>whorl build</code>, then <code>whorl docs generate</code>.
        </p>
      </article>
    );
  }
  const { command, at, duration, spans, criticalPath, criticalTime } = build;
  const period = periodOf(spans);
  const slowest = outermost(spans).sort((a, b) => lengthOf(b) - lengthOf(a));
  return (
    <article>
      <p class="path">
        whorl {command} · {timeText(at)} · {durationText(duration)}
      </p>
      <h1>Last build</h1>
      <Tally of={spans} />
      {slowest.length > 0 && (
        <section>
          <header>
            <h2>Timeline</h2>
            <span class="muted">Outlined: the critical path. Thin: checks.</span>
          </header>
          <Workers build={build} period={period} />
        </section>
      )}
      <Rows
        title="Critical path"
        note={`${counted(criticalPath.length, "node")}, ${durationText(criticalTime)}. More workers cannot shorten this chain.`}
        spans={criticalPath.map((position) => spans[position] as TimelineBar)}
        period={period}
      />
      <Rows title="Slowest" spans={slowest.slice(0, SLOWEST)} period={period} />
    </article>
  );
}

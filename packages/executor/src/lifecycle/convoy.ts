// Promotes several quick models in one transaction, where a commit and its record cost as much as a small model does.
// It only ever tries: at any failure, or when it proves slow, all is rolled back, and each unit then runs alone.
import { hooksOf, isEphemeral, WhorlError } from "@whorl/core";
import type { RunResults } from "../run-results.ts";
import type { Layout } from "../schedule/layout.ts";
import type { Borrow, Turn } from "../schedule/scheduler.ts";
import type { Unit } from "../schedule/unit-graph.ts";
import type { Worker } from "../worker.ts";
import type { Group } from "./group.ts";
import { type Attempt, Promotion } from "./promotion.ts";
import { UnitRun } from "./unit-run.ts";

const MOST_UNITS = 16;
/** A convoy takes no more units than have been quick in a row. */
const QUICK_MS = 60;
/** After this long it is interrupted, so that a slow model holds up no other. */
const DEADLINE_MS = 1000;
/** The quick units that then go alone before the next. It doubles each time. */
const PAUSE = 100;

type Promoted = Extract<Attempt, { kind: "promoted" }>;

interface Passenger {
  readonly turn: Turn;
  readonly run: UnitRun;
  readonly group: Group;
}

/** Whether running it a second time could do anything that a rollback has not undone, or give other rows. */
function isRepeatable({ jobs, audits }: Group, { survey, request }: Worker): boolean {
  const isPlain = jobs.every(({ surveyed: { node, relation, rendered, inputs } }) => {
    const isKnown = inputs.unknowns.length + inputs.awaited.length === 0;
    const isHome = node.database === request.project.target.database && survey.state.stateOf(relation) === "read";
    const isBuiltIn = !request.renderer.customMaterialization(node);
    return isKnown && isHome && isBuiltIn && !rendered?.header;
  });
  return isPlain && !audits.some(({ isGuard }) => isGuard);
}

/** A template that queries may write or set something, which neither a rollback nor a dismissal would undo. */
async function rendersDry({ members: [node] }: Unit, { request }: Worker): Promise<boolean> {
  if (node?.resource_type !== "model" || isEphemeral(node) || !request.selected.has(node.unique_id)) return true;
  const options = { empty: request.invocation.empty, silent: true };
  return (await request.renderer.render(node, options).catch(refused)) !== undefined;
}

export class Convoys {
  readonly #layout: Layout;
  readonly #book: RunResults;
  readonly #alone = new Set<Unit>();
  #quick = 0;
  #overruns = 0;

  constructor(layout: Layout, book: RunResults) {
    this.#layout = layout;
    this.#book = book;
  }

  readonly #mayJoin = (unit: Unit): boolean => {
    const [node, ...others] = unit.members;
    if (node?.resource_type !== "model" || others.length > 0 || this.#alone.has(unit)) return false;
    const isHooked = hooksOf(node, "pre-hook").length + hooksOf(node, "post-hook").length > 0;
    const replaces = node.config.materialized === "table" || node.config.materialized === "view";
    return (replaces || isEphemeral(node)) && !isHooked && !this.#layout.unitTests.has(node.unique_id);
  };

  /** Runs the turn's unit, with others where that pays. `done` is called for each that has finished. */
  async run(worker: Worker, turn: Turn, borrow: Borrow, done: (unit: Unit) => void): Promise<void> {
    const { can } = worker.request.engine;
    const isOffered = can.replaceInPlace && !can.shared && worker.session.interrupt !== undefined;
    const others =
      isOffered && this.#mayJoin(turn.unit) ? borrow(Math.min(this.#quick, MOST_UNITS), this.#mayJoin) : [];
    if (others.length > 0) return this.#together(worker, [turn, ...others], done);
    const began = performance.now();
    const run = new UnitRun(turn.unit, this.#layout, this.#book, worker);
    if (await run.run(turn.postpone)) done(turn.unit);
    if (run.hasJobs) this.#quick = performance.now() - began < QUICK_MS ? this.#quick + 1 : Math.min(this.#quick, 0);
  }

  #dismiss(turn: Turn): void {
    this.#alone.add(turn.unit);
    turn.putBack();
  }

  async #together(worker: Worker, turns: readonly Turn[], done: (unit: Unit) => void): Promise<void> {
    const deadline = performance.now() + DEADLINE_MS;
    const passengers: Passenger[] = [];
    for (const turn of turns) {
      const run = new UnitRun(turn.unit, this.#layout, this.#book, worker);
      const boards = performance.now() < deadline && (await rendersDry(turn.unit, worker));
      const next = boards ? await run.advance(turn.postpone).catch(refused) : undefined;
      if (next === "done") done(turn.unit);
      else if (typeof next === "object" && isRepeatable(next, worker)) passengers.push({ turn, run, group: next });
      else if (next !== "postponed") this.#dismiss(turn);
    }

    const attempts = await promoteAll(worker, passengers, deadline).catch(refused);
    if (attempts) this.#quick += passengers.length;
    else this.#quick = performance.now() < deadline ? Math.min(this.#quick, 0) : -(PAUSE * 2 ** this.#overruns++);
    const text = `${passengers.length} models in one transaction: ${attempts ? "committed" : "rolled back, to run alone"}`;
    worker.request.emit({ kind: "log", level: "debug", text });
    for (const passenger of passengers) {
      const { turn, run, group } = passenger;
      const attempt = attempts?.get(passenger);
      if (attempt) await run.conclude(group, attempt).catch(refused);
      const next = attempt && (await run.advance(turn.postpone).catch(refused));
      if (next === "done") done(turn.unit);
      else this.#dismiss(turn);
    }
  }
}

/** The unit meets the error again when it runs alone. */
function refused(error: unknown): undefined {
  if (!(error instanceof WhorlError)) throw error;
  return undefined;
}

/** Undefined unless all were committed. */
async function promoteAll(
  worker: Worker,
  passengers: readonly Passenger[],
  deadline: number,
): Promise<Map<Passenger, Promoted> | undefined> {
  const attempts = new Map<Passenger, Promoted>();
  const watch = setInterval(() => performance.now() >= deadline && worker.session.interrupt?.(), QUICK_MS);
  try {
    for (const passenger of passengers) {
      const startedAt = Date.now();
      const attempt = await new Promotion(worker, passenger.group, async () => undefined).attempt({ commit: false });
      if (attempt.kind !== "promoted") return undefined;
      for (const job of passenger.group.jobs) job.span = { startedAt, finishedAt: Date.now() };
      attempts.set(passenger, attempt);
    }
  } finally {
    clearInterval(watch);
  }
  return worker.commit().then(
    () => attempts,
    (error: unknown) => worker.rollback().then(() => refused(error)),
  );
}

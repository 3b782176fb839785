// Runs a hook's or an audit's statement as if every promotion so far were complete, while readers still see the old rows.
// As a rule it is pointed at the staged relations. Where it cannot be, those that it needs are published first.
import type { Relation } from "@whorl/core";
import { postgres } from "@whorl/dialects";
import { effectsOf } from "@whorl/sql";
import { texts } from "../../shared/rows.ts";
import { StatementError } from "../../statement-error.ts";
import { isIndex } from "../attachments/attachment.ts";
import { attachedTo } from "../attachments/listing.ts";
import type { Removal } from "../attachments/removals.ts";
import { localName, storedIdentifier, storedSchema } from "../names.ts";
import { stateOf } from "../results.ts";
import { ABOUT_ROWS, ABOUT_SESSION, bareNamesIn, mentionsIn, type Statement } from "../statement.ts";
import { giveNames } from "./constraint-names.ts";
import type { Pending } from "./pending.ts";
import { redirect } from "./redirect.ts";
import { type StaleView, StandIns, staleViews } from "./stand-ins.ts";
import type { Swap } from "./swap.ts";

/** These are about a relation itself, and read no view's rows. */
const ATTACHING =
  /^(grant|revoke|comment|analy[sz]e|cluster|truncate|lock|create (index|statistics|view)|(create|alter|drop) (constraint )?(policy|trigger)|alter (table|view))\b/;
/** Besides a new name, what would move a staged relation, tie another to it, or name a sequence after it. */
const BEYOND_REDIRECTING = ["schema", "attach", "detach", "inherit", "serial", "bigserial", "smallserial", "identity"];
/** What the old attachments of a refilled table make no difference to. */
const BLIND = /^(select|with|grant|revoke|comment|analy[sz]e|create (index|statistics|view))\b/;

export interface Sender<T> {
  send(sql: string): Promise<T>;
  /** Wraps the sending, and the naming of what it has made. */
  watch(sql: string, work: () => Promise<T>): Promise<T>;
}

function mustBeGone({ opening, words, isDynamic }: Statement, { table, attachments }: Removal): boolean {
  if (isDynamic) return true;
  const names = [table.relation.identifier, ...attachments.map(({ name }) => name)];
  if (!names.some((name) => words.has(name)) || (words.has("foreign") && !words.has("primary"))) return false;
  if (BLIND.test(opening) && !words.has("conflict")) return false;
  // An index or a constraint can only refuse a write, which is then tried again.
  const onlyRefuse = attachments.every((each) => isIndex(each) || each.kind === "constraint");
  return !(ABOUT_ROWS.test(opening) && onlyRefuse && !words.has("conflict"));
}

/** The view that the statement makes or drops, if it is named with its schema. */
function subjectView({ opening, tokens }: Statement): string | undefined {
  if (!/^(create|drop) (materialized )?view/.test(opening)) return undefined;
  const isSubject = (first: number): boolean => ["view", "exists"].includes(tokens[first - 1]?.key ?? "");
  return mentionsIn(tokens).findLast(({ first }) => isSubject(first))?.name;
}

/** A waiting relation, or a view that shows some. */
type Stale = Pick<StaleView, "relation" | "shows">;

class Reach {
  /** The waiting relations that the statement names in full. */
  readonly swaps: Swap[];
  readonly views: StaleView[];
  /** The oids of those that it reaches in any way. */
  readonly all: string[];

  constructor(
    private readonly pending: Pending,
    private readonly statement: Statement,
    private readonly stale: readonly StaleView[],
  ) {
    const names = new Set(mentionsIn(statement.tokens).map(({ name }) => name));
    this.swaps = pending.swaps.filter(({ replacement }) => names.has(localName(replacement.target)));
    for (const { replacement } of this.swaps) names.add(localName(replacement.staging));
    // A statement does not read the view that it makes or drops.
    const isUnread = ({ oid, relation }: StaleView): boolean =>
      localName(relation) === subjectView(statement) && !pending.oids.includes(oid);
    this.views = stale.filter(
      (view) => names.has(localName(view.relation)) && !pending.swapOf(view.relation) && !isUnread(view),
    );
    this.all = this.#where(({ relation }) => statement.words.has(storedIdentifier(relation)));
  }

  #where(test: (each: Stale) => boolean): string[] {
    const swapped = this.pending.swaps.map(({ replacement: { target, old } }) => ({
      relation: target,
      shows: [old.oid],
    }));
    return [...swapped, ...this.stale].filter(test).flatMap(({ shows }) => shows);
  }

  #canRedirect(): boolean {
    const { opening, tokens } = this.statement;
    const isBeyond = (key: string, next: string): boolean =>
      key === "rename" ? ["to", "constraint"].includes(next) : BEYOND_REDIRECTING.includes(key) && next !== "full";
    if (opening.startsWith("alter") && tokens.some(({ key }, at) => isBeyond(key, tokens[at + 1]?.key ?? "")))
      return false;
    return ATTACHING.test(opening) || ABOUT_ROWS.test(opening) || /^create (table|materialized view)/.test(opening);
  }

  /** The oids of those that have to be published first. */
  async beyondRedirecting(): Promise<string[]> {
    const { pending, statement } = this;
    const { hiddenWords, isDynamic, opening, mayAttach } = statement;
    const unsealed = [
      ...pending.swaps.filter(({ isSealed }) => !isSealed).map(({ replacement }) => replacement.old),
      ...pending.redefinitions.filter(({ isSealed }) => !isSealed).map(({ view }) => view),
    ];
    if (isDynamic) return [...this.all, ...unsealed.map(({ oid }) => oid)];
    const bare = bareNamesIn(statement.tokens);
    const isBare = ({ relation }: Stale): boolean => bare.includes(storedIdentifier(relation));
    const path =
      this.#where(isBare).length > 0
        ? await texts(pending.connection.ask, "select unnest(current_schemas(false))")
        : [];
    // A new view is pointed anew with the others, whatever it is bound to.
    const isFound = (each: Stale): boolean =>
      isBare(each) && path.includes(storedSchema(each.relation)) && !opening.startsWith("create view");
    const hidden = this.#where((each) => hiddenWords.has(storedIdentifier(each.relation)) || isFound(each));
    // The old table's sequence keeps its name until that table is dropped.
    const swaps = this.swaps.filter(
      ({ replacement }) => !this.#canRedirect() || (mayAttach && replacement.old.ownsSequence),
    );
    const views = ATTACHING.test(opening) || this.readsThroughViews ? [] : this.views;
    return [...hidden, ...swaps.map(({ replacement }) => replacement.old.oid), ...views.flatMap(({ shows }) => shows)];
  }

  /** Whether it reads stale views, and stand-ins would do for them. */
  get readsThroughViews(): boolean {
    const { sql, opening } = this.statement;
    if (this.views.length === 0 || ATTACHING.test(opening)) return false;
    if (!ABOUT_ROWS.test(opening) && !opening.startsWith("create table")) return false;
    const [effect] = effectsOf(sql, postgres.syntax);
    const written = effect?.kind === "write" ? effect.target.at(-1)?.text.toLowerCase() : undefined;
    return (
      effect?.kind !== "unknown" && !this.views.some(({ relation }) => relation.identifier.toLowerCase() === written)
    );
  }
}

async function reachOf(pending: Pending, statement: Statement): Promise<Reach> {
  const { connection, oids } = pending;
  // A staged view may itself read one that is stale.
  const staged = pending.swaps.flatMap(({ replacement: { target, staging } }) =>
    statement.words.has(storedIdentifier(target)) ? staging.identifier : [],
  );
  return new Reach(
    pending,
    statement,
    oids.length > 0 ? await staleViews(connection, [...statement.words, ...staged], oids) : [],
  );
}

/** Undefined where it reads a view that can have no stand-in. */
async function runRedirected<T>(
  pending: Pending,
  statement: Statement,
  reach: Reach,
  sender: Sender<T>,
): Promise<[T] | undefined> {
  const { connection, swaps, redefinitions } = pending;
  const stagings = new Map(
    swaps.map(({ replacement }): [string, Relation] => [localName(replacement.target), replacement.staging]),
  );
  const queries = new Map(redefinitions.map(({ view, query }) => [view.oid, query]));
  const standIns = new StandIns(connection, stagings, pending.oids, queries);
  const sql = reach.readsThroughViews ? await standIns.redirect(statement.sql) : redirect(statement.sql, stagings);
  const mayName = /^(alter table|create index)/.test(statement.opening);
  const result =
    sql !== undefined &&
    ([
      await sender.watch(sql, async () => {
        const sent = await sender.send(sql);
        for (const { replacement } of mayName ? reach.swaps.filter((each) => swaps.includes(each)) : [])
          await giveNames(connection, await attachedTo(connection, replacement.staged.oid), replacement);
        return sent;
      }),
    ] as [T]);
  await standIns.drop();
  return result || undefined;
}

function withRealNames(error: StatementError, sql: string, swaps: readonly Swap[]): StatementError {
  const named = (text: string, { replacement }: Swap): string =>
    text.replaceAll(replacement.staging.identifier, () => storedIdentifier(replacement.target));
  return new StatementError(swaps.reduce(named, error.message), sql, { line: error.line, cause: error.cause });
}

export async function asIfLive<T>(pending: Pending, statement: Statement, sender: Sender<T>): Promise<T> {
  const { connection, removals } = pending;
  const { sql, opening, mayAttach } = statement;
  const asWritten = async (): Promise<T> => {
    await pending.watchEarly();
    return sender.watch(sql, () => sender.send(sql));
  };
  if (pending.isEmpty || (ABOUT_SESSION.test(opening) && !opening.startsWith("lock"))) return asWritten();

  let reach = await reachOf(pending, statement);
  const needed = await reach.beyondRedirecting();
  if (needed.length > 0) await pending.publishEarly(needed);
  if (mayAttach) for (const swap of pending.swaps) await pending.decide(swap);
  await removals.flush(
    removals.waiting.filter((each) => mustBeGone(statement, each)).map(({ table }) => table.relation),
  );
  if (needed.length > 0) reach = await reachOf(pending, statement);
  const hindering = removals.waiting
    .map(({ table }) => table.relation)
    .filter(({ identifier }) => statement.words.has(identifier));
  if (reach.all.length + hindering.length === 0) return asWritten();

  await pending.watchEarly();
  for (const swap of reach.swaps) await swap.watchRows();
  const result = await connection.attempt(() => runRedirected(pending, statement, reach, sender));
  if (Array.isArray(result)) return result[0];
  // Class 42 is the server's for a name that is missing or taken, which may be the fault of the redirection.
  if (result && hindering.length === 0 && !stateOf(result).startsWith("42"))
    throw withRealNames(result, sql, reach.swaps);
  await pending.publishEarly(reach.all);
  await removals.flush(hindering);
  return asWritten();
}

// Actions and reasons in English. Only reporters call this: no decision may depend on the words.
import type { Action } from "./action.ts";
import type { Changed, Reason, Unknown, Unsettled } from "./reason.ts";

/** For each kind of reason, its text or the way to make it. */
type Wording = { readonly [Kind in Reason["kind"]]: string | ((reason: Reason & { kind: Kind }) => string) };

const SHOWN_WINDOWS = 4;
const UNSEEN = "whose effect whorl cannot see";
const LOAD_STAMP = "If that is only a load stamp, set `ignore_clock: true` on the model or its folder.";

const UNSETTLED: Readonly<Record<Unsettled, string>> = {
  empty: "it was last built with --empty",
  sample: "it was last built with --sample",
  "unversioned input": "its last build read something without a version",
  "input changed during build": "an input changed while it was being built",
  "first run": "it has not run incrementally yet",
  "changed rows": "its last run changed rows, so the next may too",
  "post-hook unfinished": "its last post-hook did not finish",
  "between batches": "its last build stopped between two batches",
  backfill: "its last build was a backfill",
  "follows clock": "its windows follow the clock",
  overwritten: "something else has written it",
  "rolled back": "it was rolled back",
};

const VOLATILE_SQL = {
  clock: ["calls", LOAD_STAMP],
  random: ["calls", "Derive the value from the row, with a hash of its key, say."],
  file: ["reads the file in", "Name local files by a plain string, or give their source a `data_version`."],
  sequence: ["draws on the sequence in", "Derive the key from the row."],
  session: ["reads the session's"],
  catalog: ["reads the catalog in"],
  unparsed: ["has SQL that whorl cannot follow at"],
};

function changedText({ what, name, before, after }: Changed): string {
  const subject = what === "input" || what === "ephemeral" ? name : `${what === "part" ? "its" : what} ${name}`;
  if (before === undefined || after === undefined) return `${subject} changed`;
  return `${subject}: ${before ?? "unset"} → ${after ?? "unset"}`;
}

function hookText({ hook, what, subject }: Reason & { kind: "hook" }): string {
  const effects = {
    defines: `defines ${subject}()`,
    writes: `writes ${subject}`,
    unparsed: `whorl cannot follow (${subject} …)`,
    queries: "queries the warehouse",
    "render failed": `cannot be rendered ahead (${subject})`,
  };
  return `has a ${hook} that ${effects[what]}`;
}

function windowsText({ windows, batches, keptUpTo, provisional }: Reason & { kind: "windows" }): string {
  const shown = windows.slice(0, SHOWN_WINDOWS).map(([start, end]) => `[${start}, ${end})`);
  return [
    windows.length === 0 ? "no window to run" : `window${windows.length > 1 ? "s" : ""} ${shown.join(", ")}`,
    windows.length > shown.length ? ` and ${windows.length - shown.length} more` : "",
    batches > 1 ? ` in ${batches} batches` : "",
    keptUpTo === undefined ? "" : `, keeping its rows up to ${keptUpTo}, which its inputs cannot give back`,
    provisional ? ", as its inputs stand now" : "",
  ].join("");
}

const WORDING: Wording = {
  unchanged: "unchanged",
  "nothing to build": "nothing to build",
  new: "new",
  "relation gone": "its relation is gone",
  unrecorded: "whorl has no record of building it",
  altered: UNSETTLED.overwritten,
  unverified: "the database has been written, and it has no checksum to show that its rows are the same",
  "input whole again": "it was last built from what --empty or --sample had left",
  "row order": "the order of its inputs' rows counts, and they may have been written again",
  remade: "whorl made it again when a relation that it reads was replaced",
  "perhaps written while read": ({ input }) => `${input} has been written, perhaps while it was last being read`,
  changed: changedText,
  "sql changed": "its SQL changed",
  "file changed": "its file changed",
  "settings changed": "the session's settings changed (the time zone, say)",
  "renders differently": "its SQL renders differently",
  "other inputs": "its names point to other relations",
  forced: ({ by }) => by,
  cloned: ({ target }) => `it was cloned from ${target}`,
  "deferred copy": ({ target, edited = "it" }) =>
    `it is read from ${target}, and ${edited} differs from what was built there`,
  unsettled: ({ why, writer }) => (writer === undefined ? UNSETTLED[why] : `${writer} has written it`),
  "input replaced": ({ before, after }) => `reads ${after} in place of ${before}`,
  "builds if changed": ({ inputs }) => `builds if ${inputs.join(" or ")} changes`,
  "runs if changed": ({ inputs }) => `runs if ${inputs.join(" or ")} changes`,
  "queries pending": ({ inputs }) => `is decided after ${inputs.join(" and ")}, which its template queries`,
  "no longer built": "the project no longer builds it",
  "render failed": ({ message }) => message,
  "render writes": ({ message }) => message,

  requested: "asked for",
  "custom audit": `uses a custom materialization, ${UNSEEN}`,
  "never run": "never run",
  "check changed": "it changed",
  "not passed": "has not passed",
  "rows changed": "its rows changed",
  "failures not stored": "its failures are to be stored",
  "input built": ({ input }) => `${input} is built`,

  task: "a task runs every time",
  "file gone": "its file is gone",
  "script changed": "its script or its vars changed",
  "last run unversioned": "its last run cannot be vouched for",
  "file altered": "something else has written its file",
  "inputs changed": "its inputs changed",

  backfill: "backfill",
  "windows pending": "its windows depend on its inputs' new rows",
  windows: windowsText,

  // An unknown's text completes "it …".
  "reads own relation": "reads its own relation",
  external: "is kept in a remote file, which has no version",
  loader: "runs its loader on every build",
  python: "is a Python model without skip_unchanged: true",
  "date under own settings": "reads current_date under its own session settings",
  "custom snapshot strategy": `has a strategy of the project's, ${UNSEEN}`,
  "merge clauses": `is merged by clauses of its own, ${UNSEEN}`,
  "template writes": "has a template that may write its relation as it renders",
  "strategy macro": `is written by a macro of the project's, ${UNSEEN}`,
  "custom materialization": ({ name }) => `uses the custom materialization ${name}, ${UNSEEN}`,
  "materialization macro": ({ name }) => `uses the macro ${name}, ${UNSEEN}`,
  "volatile template": ({ name }) => `reads ${name}`,
  "not in catalog": ({ name }) => `reads ${name}, which is not in the catalog`,
  cycle: ({ name }) => `reads ${name}, which reads itself`,
  "non-deterministic function": ({ name }) => `calls ${name}, whose volatility is non-deterministic`,
  "hidden body": "is a function whose body the engine does not show, so it may have been edited",
  "opaque function": ({ name }) => `calls ${name}, whose result whorl cannot foresee`,
  "row security": ({ name }) => `reads ${name} under a role or settings for which its row security may show other rows`,
  "undeclared input": ({ name }) => `reads ${name}, which is not in its depends_on`,
  "volatile sql": ({ what, excerpt }) => `${VOLATILE_SQL[what][0]} ${excerpt}`,
  hook: hookText,
  "unversioned table": ({ table, source, problem }) =>
    `reads ${source ? `source ${source.name}` : table}, which ${problem}`,
  "not scanned": ({ table, source }) =>
    `reads ${source ? `source ${source.name}` : table}, which costs more to scan for changes than its readers cost to run`,
  indirect: ({ through, unknown }) => `reads ${through}, which ${reasonText(unknown)}`,
};

export function reasonText(reason: Reason): string {
  const wording = WORDING[reason.kind] as string | ((reason: Reason) => string);
  return typeof wording === "string" ? wording : wording(reason);
}

/** What a user can do so that the nodes behind an unknown can be skipped. */
export function cureText(unknown: Unknown): string | undefined {
  switch (unknown.kind) {
    case "indirect":
      return cureText(unknown.unknown);
    case "volatile sql":
      return VOLATILE_SQL[unknown.what][1];
    case "volatile template":
      return /^(run_started_at|invocation_id|datetime)/.test(unknown.name) ? LOAD_STAMP : undefined;
    case "hook":
      return "Move it to on-run-end, where it runs on every build without building the model.";
    case "row security":
      return "Read it through a source that has a data_version query, or make the view security_invoker.";
    case "not scanned":
    case "unversioned table": {
      const { source, table } = unknown;
      const line = `data_version: select max(${source?.loadedAtField ?? "updated_at"}), count(*) from ${table}`;
      return `${source ? "Add" : "Declare it as a source, and add"} a line like this to its config: ${line}`;
    }
    default:
      return undefined;
  }
}

/** The word for an action in a plan and in the manifest. */
export function actionWord({ kind }: Action): "build" | "skip" | "maybe" {
  return kind === "wait" ? "maybe" : kind;
}

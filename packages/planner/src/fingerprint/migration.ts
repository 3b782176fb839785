// Reads the records that earlier releases wrote. Format 1 held config values and vars as they were, with secrets masked.
import { type Hash, isObject, MASKED, type Unsettled } from "@whorl/core";
import { hashedParts, hashedVars, UNRENDERED } from "./definition.ts";
import { type BuildRecord, withoutExcerpts } from "./record.ts";

type Entries = Readonly<Record<string, string>>;

function isMasked(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(MASKED);
}

/** Whether a stored hash is `hash`. Format 1 masked the digits in it that happened to spell a secret. */
export function isStoredHashOf(stored: string | undefined, hash: string): boolean {
  return stored !== undefined && new RegExp(`^${stored.replaceAll(MASKED, ".+")}$`).test(hash);
}

/** What the mask damaged is unknown, and must not be taken for an edit: that would replay a cursor model's history. */
function undamaged(entries: Entries | undefined): Entries | undefined {
  return entries && Object.fromEntries(Object.entries(entries).filter(([, value]) => !isMasked(value)));
}

/** Nothing tells which of its values came from the environment, so it keeps none. Its hashes mean what they did. */
export function migratedRecord(old: BuildRecord, hash: Hash): BuildRecord {
  const { parts, origins, footprint, carried } = old;
  const damaged = Object.keys(parts).filter((name) => isMasked(parts[name]));
  return {
    ...old,
    parts: { ...hashedParts(parts, hash), ...Object.fromEntries(damaged.map((name) => [name, UNRENDERED])) },
    origins: {
      code: origins.code,
      vars: hashedVars(undamaged(origins.vars), hash),
      env: undamaged(origins.env),
      macros: undamaged(origins.macros),
      inlined: undamaged(origins.inlined),
    },
    // Without a footprint a view's own definition is read, and without a cursor, the table's greatest value.
    footprint: footprint && !isMasked(footprint.tables) ? withoutExcerpts(footprint) : undefined,
    carried: isObject(carried) && isMasked(carried.cursor) ? { ...carried, cursor: undefined } : carried,
    migrated: origins.code !== "" || undefined,
  };
}

/** What earlier releases stored in place of each code, in formats 1 and 2. */
const UNSETTLED_SENTENCES: Readonly<Record<Unsettled, string>> = {
  empty: "it was last built with --empty",
  "unversioned input": "its last build read something without a version",
  "input changed during build": "an input changed while it was being built",
  "first run": "it has not run incrementally yet",
  "changed rows": "its last run changed rows, so the next may too",
  "post-hook unfinished": "its last post-hook did not finish",
  "between batches": "its last build stopped between two batches",
  backfill: "its last build was a backfill",
  "follows clock": "its windows follow the clock",
  overwritten: "something else has written it",
};

/** A sentence that cannot be read, as the mask damaged it, still leaves the record unsettled. */
export function withUnsettledCode(record: BuildRecord): BuildRecord {
  const stored: string | undefined = record.unsettled;
  if (!stored || stored in UNSETTLED_SENTENCES) return record;
  const code = (Object.keys(UNSETTLED_SENTENCES) as Unsettled[]).find((each) => UNSETTLED_SENTENCES[each] === stored);
  if (code) return { ...record, unsettled: code };
  const writtenBy = /^(.+) has written it$/.exec(stored)?.[1];
  return { ...record, unsettled: record.stamp === "" ? "overwritten" : "unversioned input", writtenBy };
}

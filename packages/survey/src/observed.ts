// Whether the tables that a node or an audit has read were written meanwhile, on an engine that counts writes. Equal
// versions before and after would not show that: the rows may have changed, and changed back.
import type { Doubt, Doubts, Observation, Relation } from "@whorl/core";
import { areComplete, type BuildRecord, doubtOf, showsWrite } from "@whorl/planner";
import type { ReadSession } from "@whorl/warehouse";

/** A table as it was when its version was taken. */
export interface Observed {
  readonly key: string;
  readonly relation: Relation;
  readonly observation: Observation;
  /** Whether to scan it again if its counters may lack a write. If not, the next build settles the doubt. */
  readonly mayScan: boolean;
}

/**
 * `record` is a built table's. One with a checksum keeps its version when it is built to equal rows, which would hide from
 * the next build what had happened to it, so it is scanned at any size.
 */
export function observedAs(
  key: string,
  relation: Relation,
  observation: Observation | undefined,
  record?: BuildRecord,
): Observed[] {
  const mayScan = observation?.isTiny === true || record?.checksum !== undefined;
  return observation ? [{ key, relation, observation, mayScan }] : [];
}

/** What is known of one reader's inputs. */
export interface WritesSince {
  readonly wereWritten: boolean;
  readonly doubts?: Doubts;
}

type Finding = "written" | Doubt | undefined;

const TABLES_AT_ONCE = 250;

async function findingsOf(session: ReadSession, tables: readonly Observed[]): Promise<Map<Observation, Finding>> {
  const findings = new Map<Observation, Finding>();
  const counts = (await session.writeCounts?.(tables.map(({ relation }) => relation))) ?? [];
  const toScan: Observed[] = [];
  for (const [at, table] of tables.entries()) {
    const [then, now] = [table.observation, counts[at]];
    if (!now || showsWrite(then, now)) findings.set(then, "written");
    else if (areComplete(then, now)) continue;
    // No scan would show a row that came and went.
    else if (now.deletesCompleteAfter >= then.at) findings.set(then, "written");
    else if (table.mayScan && then.writers !== undefined) toScan.push(table);
    else findings.set(then, doubtOf(then, false));
  }
  const scans = toScan.length > 0 ? await session.observe?.(toScan.map(({ relation }) => relation)) : [];
  for (const [at, { observation: then }] of toScan.entries())
    findings.set(then, scans?.[at]?.writers === then.writers ? doubtOf(then, true) : "written");
  return findings;
}

/** Call it once the readers have read. It takes one round trip for all, and a second where the counters may lack a write. */
export async function writesSince(
  session: ReadSession,
  readers: readonly (readonly Observed[])[],
): Promise<WritesSince[]> {
  const due = [...new Map(readers.flat().map((table) => [table.observation, table])).values()];
  const findings = new Map<Observation, Finding>();
  while (due.length > 0)
    for (const found of await findingsOf(session, due.splice(0, TABLES_AT_ONCE))) findings.set(...found);
  return readers.map((tables) => {
    const doubts: Record<string, Doubt> = {};
    for (const { key, observation } of tables) {
      const finding = findings.get(observation);
      if (finding === "written") return { wereWritten: true };
      if (finding) doubts[key] = finding;
    }
    return { wereWritten: false, doubts: Object.keys(doubts).length > 0 ? doubts : undefined };
  });
}

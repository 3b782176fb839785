// Counts the failing rows of many audits in one statement.
import type { Dialect } from "@whorl/dialects";
import type { CheckContext } from "../check.ts";
import { type Audit, failingRows, type OnBehalfOf } from "./audit.ts";
import { screenOf } from "./shared-scan.ts";

/** Keeps a statement well inside the engines' limits on compound selects, columns and query stages. */
const AUDITS_A_STATEMENT = 40;

export interface Count {
  readonly rows: number;
  /** The statement that gave it. */
  readonly statement: string;
}

type CountContext = CheckContext & { readonly onBehalfOf: OnBehalfOf };

/** One pass over something, which gives a number for each of its audits. */
interface Scan {
  readonly from: string;
  readonly screens: boolean;
  key?: string;
  readonly parts: { readonly audit: Audit; readonly aggregate: string }[];
}

function ownScan(audit: Audit, dialect: Dialect): Scan {
  const from = `(\n${failingRows(audit, dialect)}\n) _whorl_failing`;
  return { from, screens: false, parts: [{ audit, aggregate: "count(*)" }] };
}

function scansOf(audits: readonly Audit[], dialect: Dialect): Scan[] {
  const shared = new Map<string, Scan>();
  const own: Scan[] = [];
  for (const audit of audits) {
    const { subject = "" } = audit;
    const screen = screenOf(audit, dialect);
    const scan = shared.get(subject) ?? { from: subject, screens: true, parts: [] };
    if (!screen || (screen.key !== undefined && scan.key !== undefined)) {
      own.push(ownScan(audit, dialect));
      continue;
    }
    scan.key ??= screen.key;
    scan.parts.push({ audit, aggregate: screen.aggregate });
    shared.set(subject, scan);
  }
  return [...[...shared.values()].map(summed), ...own];
}

/** A scan that has a key, as one over its groups. */
function summed(scan: Scan): Scan {
  if (scan.key === undefined) return scan;
  const inner = scan.parts.map(({ aggregate }, at) => `${aggregate} as _whorl_part_${at}`);
  return {
    from: `(select ${inner.join(", ")} from ${scan.from} group by ${scan.key}) _whorl_groups`,
    screens: true,
    parts: scan.parts.map(({ audit }, at) => ({ audit, aggregate: `coalesce(sum(_whorl_part_${at}), 0)` })),
  };
}

/** A row for each scan: its index, then its numbers, padded to one width. */
function statementOf(scans: readonly Scan[]): string {
  const width = Math.max(...scans.map((scan) => scan.parts.length));
  const selects = scans.map(({ from, parts }, index) => {
    const numbers = Array.from({ length: width }, (_, at) => `${parts[at]?.aggregate ?? 0} as _whorl_count_${at}`);
    return `select ${index} as _whorl_scan, ${numbers.join(", ")}\nfrom ${from}`;
  });
  return selects.join("\nunion all\n");
}

async function runScans(scans: readonly Scan[], context: CountContext, counts: Map<Audit, Count>): Promise<void> {
  const statement = statementOf(scans);
  const suspects: Scan[] = [];
  const sharing = scans.flatMap(({ parts }) => parts.map(({ audit }) => audit));
  const counted = await context.onBehalfOf(sharing, () => context.session.query(statement));
  for (const [index, ...numbers] of counted.rows) {
    const scan = scans[Number(index)];
    scan?.parts.forEach(({ audit }, at) => {
      const rows = Number(numbers[at]);
      if (scan.screens && rows !== 0) suspects.push(ownScan(audit, context.dialect));
      else counts.set(audit, { rows, statement });
    });
  }
  if (suspects.length > 0) await runScans(suspects, context, counts);
}

/** One round trip when the built-ins among them pass, and a second for the exact counts of those that do not. */
export async function countTogether(audits: readonly Audit[], context: CountContext): Promise<Map<Audit, Count>> {
  const counts = new Map<Audit, Count>();
  for (let start = 0; start < audits.length; start += AUDITS_A_STATEMENT) {
    await runScans(scansOf(audits.slice(start, start + AUDITS_A_STATEMENT), context.dialect), context, counts);
  }
  return counts;
}

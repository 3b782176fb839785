// Promotion that puts another relation under the name. All that takes time is done ahead, and the names change last.
import type { Relation } from "@whorl/core";
import { texts } from "../../shared/rows.ts";
import type { Connection } from "../connection.ts";
import { freeze } from "../copy.ts";
import { BRIEFLY, PATIENTLY, whenFree } from "../locks.ts";
import { besides, localName, storedIdentifier } from "../names.ts";
import { attach, attachAhead, isIndex, releasing, restoring } from "./attachments.ts";
import { type Dependent, lockDependents, Repointing, renameTo } from "./dependents.ts";
import { type Attachment, attachmentsOf, bequestOf } from "./outline.ts";
import type { PendingSwap } from "./replacement.ts";

/** A swap that is ready to be made. */
export interface Swap {
  readonly staging: Relation;
  readonly target: Relation;
  readonly views: readonly Dependent[];
  /** From here to the commit, readers wait. */
  make(): Promise<void>;
}

/** Whether a reader's snapshot predates the staged rows, or still could. whorl's own statements take theirs anew. */
async function mayLookEmpty(connection: Connection, table: string): Promise<boolean> {
  const [answer] = await texts(
    connection.ask,
    `select pg_stat_clear_snapshot();
     select youngest <= 0 or exists (select from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()
       and application_name <> current_setting('application_name') and age(backend_xmin) >= youngest)
     from (select min(age(xmin)) as youngest from ${table}) as staged`,
  );
  return answer === "true";
}

function canHave({ staged, old, contracted, isStale }: PendingSwap, attachment: Attachment): boolean {
  if (isIndex(attachment)) return staged.kind !== "view" && !isStale(attachment);
  return staged.kind === old.kind && !(contracted && attachment.kind === "constraint");
}

/** `last` are statements to run once the relation has its name. */
export async function prepareSwap(
  replacement: PendingSwap,
  views: readonly Dependent[],
  last: readonly string[],
): Promise<Swap> {
  const { connection, staging, target, staged, old, alternatives } = replacement;
  const [name, aside] = [localName(target), besides(target)];
  if (old.kind === "table")
    await whenFree(connection, [name], PATIENTLY, `lock table ${name} in share update exclusive mode`);
  if (staged.kind === "table" && (await mayLookEmpty(connection, localName(staging))))
    await freeze(connection, localName(staging));

  const attachments = (await attachmentsOf(connection.ask, old.oid)).filter((each) => canHave(replacement, each));
  const ahead = attachments.filter(
    (each) => isIndex(each) || (each.kind === "constraint" && !each.definition.startsWith("FOREIGN")),
  );
  const renamings = await attachAhead(connection, ahead, staging, target);
  await connection.run(...(await bequestOf(connection.ask, old.oid, localName(staging))));

  const isDirect = ({ reads }: Dependent): boolean => reads.includes(old.oid);
  const exchange = async (): Promise<void> => {
    const current = await lockDependents(connection, old.oid);
    await connection.run(
      renameTo(target, aside.identifier),
      renameTo(staging, storedIdentifier(target)),
      ...releasing(old.references),
    );
    await new Repointing(connection, target, alternatives).run(current, isDirect);
    await connection.run(`drop ${old.kind.replace("_", " ")} ${localName(aside)}`, ...renamings, ...last);
    for (const each of attachments) if (!ahead.includes(each)) await attach(connection, each, target);
    await connection.run(...restoring(old.references));
  };
  const names = [name, ...views.map(({ relation }) => localName(relation))];
  return { staging, target, views, make: () => whenFree(connection, names, BRIEFLY, exchange) };
}

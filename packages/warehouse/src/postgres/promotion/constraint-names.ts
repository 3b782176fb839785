// The server names an index or a constraint after its table, and the index behind a key is named across its schema. So
// those of a staging table get their names on promotion.
import type { Relation } from "@whorl/core";
import { cutTo, postgres, storedPart } from "@whorl/dialects";
import type { Content } from "../../engine.ts";
import { type Attachment, isIndex, renaming } from "../attachments/attachment.ts";
import type { Attached } from "../attachments/listing.ts";
import type { Connection } from "../connection.ts";
import { LONGEST_NAME, storedIdentifier } from "../names.ts";
import { stateOf } from "../results.ts";

type Contract = NonNullable<Content["contract"]>;

const NAMED = /^constraint ("(?:[^"]|"")+"|\S+)/;
const NAME_TAKEN = ["42P07", "42710"];
/** The server shortens a long table name within a constraint's, but never to fewer characters than this. */
const SHORTEST_STEM = 23;

export function withStagedNames(contract: Contract, staging: Relation): Contract {
  const definitions = contract.definitions.map((text, at) =>
    text.replace(NAMED, `constraint "${staging.identifier}_${at}"`),
  );
  return { ...contract, definitions };
}

/** What follows the staging table's name in that of an index or a constraint. */
function suffixOf(attachment: Attachment, { identifier }: Relation): string | undefined {
  const { kind, name } = attachment;
  if (kind !== "constraint" && !isIndex(attachment)) return undefined;
  for (let length = identifier.length; length >= Math.min(SHORTEST_STEM, identifier.length); length--)
    if (name.startsWith(`${identifier.slice(0, length)}_`)) return name.slice(length);
  return undefined;
}

/** The name that the contract gives a staged constraint, if any. */
export function givenName(
  attachment: Attachment,
  staging: Relation,
  contract: Contract | undefined,
): string | undefined {
  const place = suffixOf(attachment, staging)?.match(/^_(\d+)$/)?.[1];
  const written = place && NAMED.exec(contract?.definitions[Number(place)] ?? "")?.[1];
  return written ? storedPart(written, false, postgres.syntax) : undefined;
}

/** Gives `table` the names that it would have had as `target`. False where none has changed. */
export async function giveNames(
  connection: Connection,
  table: Pick<Attached, "relation" | "attachments">,
  { staging, target, content }: { staging: Relation; target: Relation; content?: Content },
): Promise<boolean> {
  let isRenamed = false;
  for (const attachment of table.attachments) {
    const suffix = suffixOf(attachment, staging);
    if (suffix === undefined) continue;
    isRenamed = true;
    const given = givenName(attachment, staging, content?.contract);
    for (let number = 0; ; number++) {
      const end = `${suffix}${number || ""}`;
      const name = given ?? `${cutTo(storedIdentifier(target), LONGEST_NAME - Buffer.byteLength(end))}${end}`;
      const refusal = await connection.attempt(() => connection.run(renaming(attachment, table.relation, name)));
      if (!refusal) break;
      if (given || !NAME_TAKEN.includes(stateOf(refusal))) throw refusal;
    }
  }
  return isRenamed;
}

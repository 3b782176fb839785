// Names as PostgreSQL's catalog holds them.
import { randomBytes } from "node:crypto";
import { OWN_PREFIX, type Relation, type Schema, WhorlError } from "@whorl/core";
import { cutTo, postgres, storedPart } from "@whorl/dialects";

export const LONGEST_NAME = postgres.traits.nameBytes;

export function storedSchema({ schema, quoting }: Schema & Pick<Relation, "quoting">): string {
  return cutTo(storedPart(schema, quoting?.schema, postgres.syntax), LONGEST_NAME);
}

export function storedIdentifier({ identifier, quoting }: Relation): string {
  return storedPart(identifier, quoting?.identifier, postgres.syntax);
}

/** The same however the relation was written. */
export function localName(relation: Relation): string {
  return `${postgres.quote(storedSchema(relation))}.${postgres.quote(storedIdentifier(relation))}`;
}

/** SQL for the relation's oid, which is null if there is none. */
export function oidOf(relation: Relation): string {
  return `to_regclass(${postgres.literal(localName(relation))})`;
}

/** For something that does not outlive its transaction under this name. */
export function passingName(): string {
  return `${OWN_PREFIX}${randomBytes(8).toString("hex")}`;
}

export function besides(relation: Relation): Relation {
  return { ...relation, identifier: passingName() };
}

/** The server would cut a longer name without an error, and so take it for another relation's. */
export function checkLength(...names: string[]): void {
  for (const name of names) {
    const bytes = Buffer.byteLength(name);
    if (bytes <= LONGEST_NAME) continue;
    throw new WhorlError(
      "NAME_TOO_LONG",
      `the name ${name} has ${bytes} bytes, and PostgreSQL allows ${LONGEST_NAME}`,
      {
        hint: "Give the node a shorter `alias`.",
      },
    );
  }
}

// The index behind a key is named across its schema, so a staged table's constraints get their names on promotion.
import type { Relation } from "@whorl/core";
import { postgres, storedPart } from "@whorl/dialects";
import type { Content } from "../../engine.ts";
import { renaming } from "./attachments.ts";
import type { Outline } from "./outline.ts";

type Contract = NonNullable<Content["contract"]>;

const NAMED = /^constraint ("(?:[^"]|"")+"|\S+)/;

export function withStagedNames(contract: Contract, staging: Relation): Contract {
  const definitions = contract.definitions.map((text, at) =>
    text.replace(NAMED, `constraint "${staging.identifier}_${at}"`),
  );
  return { ...contract, definitions };
}

export function publishedNames(
  staged: Outline,
  staging: Relation,
  target: Relation,
  contract: Contract | undefined,
): string[] {
  return staged.constraints.flatMap(({ name, type }) => {
    const suffix = name.slice(staging.identifier.length + 1);
    const given = name.startsWith(staging.identifier) && NAMED.exec(contract?.definitions[Number(suffix)] ?? "")?.[1];
    const usual = type === "p" && Buffer.byteLength(target.identifier) <= 58 ? `${target.identifier}_pkey` : undefined;
    const published = given ? storedPart(given, false, postgres.syntax) : usual;
    return published ? [renaming({ kind: "constraint", name }, target, published)] : [];
  });
}

// Quoting and comparing names, on the engines that have a database, a schema and an identifier.
import type { Relation, Schema } from "@whorl/core";
import type { Dialect } from "./dialect.ts";

export function quote(identifier: string): string {
  return `"${identifier.includes('"') ? identifier.replaceAll('"', '""') : identifier}"`;
}

/** Lower case as SQL engines see it: for ASCII letters only. */
export function foldCase(text: string): string {
  return /[^ -~]/.test(text) ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text.toLowerCase();
}

/**
 * One part of a name as the catalog holds it. With quoting off, the engine folds the part's case by `fold`, unless the
 * user has written quotes around it.
 */
export function storedPart(part: string, quoted: boolean | undefined, fold: (part: string) => string = String): string {
  if (quoted !== false) return part;
  return /^"(.*)"$/s.exec(part)?.[1]?.replaceAll('""', '"') ?? fold(part);
}

type Placed = Schema & Pick<Relation, "quoting">;
type Naming = Pick<Dialect, "quote" | "name" | "key" | "schemaKey" | "schemaOf" | "columnKey" | "needsAlias">;

/** `partKey` gives the form in which the engine compares one part of a name. */
export function threePartNames(partKey: (part: string, quoted: boolean) => string): Naming {
  const fold = (part: string): string => partKey(part, false);
  const keyOfPart = (part: string, quoted?: boolean): string => quote(partKey(storedPart(part, quoted, fold), true));
  // A build asks for the key of the same schema tens of thousands of times in a row.
  let last: (Placed & { readonly key: string }) | undefined;
  const schemaKey = ({ database, schema, quoting }: Placed): string => {
    if (last?.schema !== schema || last.database !== database || last.quoting !== quoting) {
      const key = `${keyOfPart(database ?? "", quoting?.database)}.${keyOfPart(schema, quoting?.schema)}`;
      last = { database, schema, quoting, key };
    }
    return last.key;
  };
  return {
    quote,
    name,
    schemaKey,
    schemaOf: ({ database, schema, quoting }) => ({
      database: database && storedPart(database, quoting?.database, fold),
      schema: storedPart(schema, quoting?.schema, fold),
    }),
    key: (relation) => `${schemaKey(relation)}.${keyOfPart(relation.identifier, relation.quoting?.identifier)}`,
    columnKey: (column) => partKey(column, true),
    needsAlias: () => false,
  };
}

function name({ database, schema, identifier, quoting }: Relation): string {
  const prefix = (part: string | null, quoted: boolean | undefined): string =>
    part ? `${quoted === false ? part : quote(part)}.` : "";
  const last = quoting?.identifier === false ? identifier : quote(identifier);
  return prefix(database, quoting?.database) + prefix(schema, quoting?.schema) + last;
}

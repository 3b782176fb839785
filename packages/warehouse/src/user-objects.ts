// What users have defined in a warehouse that a result can depend on, besides rows and the functions that SQL calls by name.
import type { Relation } from "@whorl/core";
import { type Name, type UseKind, useOf } from "@whorl/sql";

/** A type, a collation, an operator, a cast, an overload of a built-in, or what a relation applies as it is read. */
export interface UserObject {
  /** The same for the same behaviour, also after the object is dropped and made again. It may hold a private value. */
  readonly definition: string;
  /** The queries that stand for what it evaluates. */
  readonly sql?: string;
  /** The functions that it runs. */
  readonly calls?: readonly Name[];
  /** The other objects that it is made of, as `useOf` gives them. */
  readonly uses?: readonly string[];
  /** Whether the names in its SQL may be found off the search path. */
  readonly hasOwnScope?: boolean;
}

/** Whose view of a table's rows its row security restricts. */
export interface RowSecurity {
  readonly restrictsReader: boolean;
  /** Among the roles that views and functions run as. */
  readonly restrictedRoles: readonly string[];
}

/** What decides a relation's rows besides what is stored: its columns' types and expressions, and the reader's policies. */
export interface RelationRules extends UserObject {
  readonly rowSecurity?: RowSecurity;
  /** For a view that reads with another role's rights. */
  readonly runsAs?: string;
}

export interface UserObjects {
  /** Whether there is nothing that a new table or view could depend on. */
  readonly isEmpty: boolean;
  /** Those that a use in SQL may mean. Without `anySchema`, an unqualified name means those on the search path. */
  find(use: string, anySchema: boolean): readonly (UserObject & { readonly name: string })[];
  rulesOf(relation: Relation): RelationRules | undefined;
}

/** The use that every query makes: of what the engine may apply although no SQL names it. */
export const IMPLICIT_USE = "implicit casts and operators";

export interface ListedObject extends UserObject {
  readonly kind: UseKind | "column type" | "implicit";
  readonly name: string;
  /** Each name that may be written before its own. */
  readonly qualifiers: readonly string[];
  readonly isOnPath: boolean;
}

export function indexObjects(objects: readonly ListedObject[], rulesOf: UserObjects["rulesOf"]): UserObjects {
  const byUse = new Map<string, ListedObject[]>();
  const offPath = new Map<string, ListedObject[]>();
  const add = (index: typeof byUse, use: string, object: ListedObject): void =>
    void (index.get(use)?.push(object) ?? index.set(use, [object]));
  for (const object of objects) {
    const { kind, name, qualifiers, isOnPath } = object;
    add(isOnPath ? byUse : offPath, kind === "implicit" ? IMPLICIT_USE : useOf(kind, name), object);
    if (kind !== "implicit") for (const qualifier of qualifiers) add(byUse, useOf(kind, qualifier, name), object);
  }
  return {
    isEmpty: objects.every(({ kind }) => kind === "row type"),
    find: (use, anySchema) =>
      anySchema ? [...(byUse.get(use) ?? []), ...(offPath.get(use) ?? [])] : (byUse.get(use) ?? []),
    rulesOf,
  };
}

/** A name as the catalog holds it. */
export function exactName(...parts: readonly string[]): Name {
  return parts.map((text) => ({ text, quoted: true }));
}

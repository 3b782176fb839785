// Follows functions, types, operators and relations' rules to all that they are made of, as far as the tables that they read.
import type { DataNode, Relation } from "@whorl/core";
import type { Footprint } from "@whorl/planner";
import { type Name, nameText } from "@whorl/sql";
import type { StateReader } from "@whorl/state";
import {
  type Ambient,
  IMPLICIT_USE,
  type ReadSession,
  type RelationRules,
  type UserObject,
  type UserObjects,
} from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { readSql } from "./reading.ts";
import type { RelationIndex } from "./relation-index.ts";

/** All that some objects are made of. They may refer to each other in a circle, as a recursive function does. */
export interface Expansion {
  /** Empty if there is nothing to it. */
  readonly definition: string;
  /** What their SQL reads. Its calls and uses have been followed. */
  readonly footprints: readonly Footprint[];
  /** The other roles whose rights some of it runs with. Undefined if a function's own settings leave that open. */
  readonly roles: readonly string[] | undefined;
  /** The functions whose results cannot be foreseen. */
  readonly opaque: readonly string[];
  /** The project's functions that it calls. One that is still to be written has not been followed. */
  readonly own: readonly DataNode[];
}

export type Roots = Omit<UserObject, "definition"> & { readonly definition?: string };

/** The warehouse is asked once, and again only after a hook may have changed what it has. */
export class UserObjectCache {
  #listing: Promise<UserObjects | undefined> | undefined;
  /** Set once the listing has come. */
  #listed: { readonly objects: UserObjects | undefined } | undefined;
  /** By key, the number of each relation's latest record before the build wrote any. */
  readonly #firstRecords = new Map<string, number | undefined>();
  readonly #newerRules = new Map<string, RelationRules | undefined>();

  constructor(
    private readonly context: SurveyContext,
    private readonly state: StateReader,
    private readonly relationIndex: RelationIndex,
    private readonly ambient: Ambient,
  ) {}

  /** The project's function that a call by this name means. */
  ownFunction(session: ReadSession, name: Name): DataNode | undefined {
    const { relationIndex } = this;
    return relationIndex.functions.length > 0
      ? relationIndex.functionAmong(session.candidates(name, this.ambient))
      : undefined;
  }

  /** Call it once the state is loaded. */
  noteRecords(): void {
    const { renderer, engine } = this.context;
    for (const node of this.relationIndex.owners()) {
      const relation = renderer.resolve(node);
      this.#firstRecords.set(engine.dialect.key(relation), this.state.rowOf(relation)?.seq);
    }
  }

  forget(): void {
    this.#listing = undefined;
    this.#listed = undefined;
    this.#newerRules.clear();
  }

  /** Whether it is known already that none of the types, operators and built-ins in this SQL is a user's. */
  areUnusedBy({ uses = [], hasOwnScope = false }: Footprint): boolean {
    const isFound = (use: string): boolean => Boolean(this.#listed?.objects?.find(use, hasOwnScope).length);
    return this.#listed !== undefined && !isFound(IMPLICIT_USE) && !uses.some(isFound);
  }

  /** Undefined where the engine has no such objects. */
  list(session: ReadSession): Promise<UserObjects | undefined> {
    const read = (): Promise<UserObjects | undefined> => {
      const listing = Promise.resolve(session.userObjects?.()).then((objects) => {
        if (this.#listing === listing) this.#listed = { objects };
        return objects;
      });
      this.#listing = listing;
      return listing;
    };
    // Another session's listing may have been interrupted.
    return this.#listing?.catch(read) ?? read();
  }

  /** A relation that was written since the listing, or is a work table, is asked about by itself. */
  async rulesOf(
    session: ReadSession,
    relation: Relation,
    isWorkTable: boolean = false,
  ): Promise<RelationRules | undefined> {
    const objects = await this.list(session);
    if (!objects || objects.isEmpty) return objects?.rulesOf(relation);
    const key = this.context.engine.dialect.key(relation);
    const owner = this.relationIndex.owner(key);
    const seq = this.state.rowOf(relation)?.seq;
    if (!isWorkTable && (!owner || this.#firstRecords.get(key) === seq)) return objects.rulesOf(relation);
    if (!owner || this.relationIndex.isPending(owner.unique_id)) return session.relationRules?.(relation);
    const written = `${key} ${seq}`;
    if (!this.#newerRules.has(written)) this.#newerRules.set(written, await session.relationRules?.(relation));
    return this.#newerRules.get(written);
  }

  /** `drafted` are the pending nodes that this session need not wait for. */
  async expand(session: ReadSession, roots: Roots, drafted?: ReadonlySet<string>): Promise<Expansion> {
    const objects = await this.list(session);
    const definitions: string[] = [];
    const footprints: Footprint[] = [];
    const [roles, opaque, seen] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const own = new Set<DataNode>();
    let hasOwnSettings = false;
    const isNew = (key: string): boolean => !seen.has(key) && seen.add(key).has(key);

    const call = async (name: Name, inOwnScope: boolean): Promise<void> => {
      if (!isNew(`${nameText(name)}() ${inOwnScope}`)) return;
      const node = this.ownFunction(session, name);
      if (node) own.add(node);
      if (node && this.relationIndex.isPending(node.unique_id) && !drafted?.has(node.unique_id)) return;
      const overloads = await session.routines(name);
      if (overloads.length === 0 || overloads.some(({ sql, pure }) => sql === undefined && !pure))
        return void opaque.add(`${nameText(name)}()`);
      for (const overload of overloads) {
        if (overload.runsAs !== undefined) roles.add(overload.runsAs);
        hasOwnSettings ||= overload.hasOwnScope === true;
        await add(overload, inOwnScope);
      }
    };
    const add = async (object: Roots, isInOwnScope: boolean): Promise<void> => {
      const hasOwnScope = isInOwnScope || object.hasOwnScope === true;
      const footprint = object.sql === undefined ? undefined : readSql(this.context, object.sql).footprint;
      if (object.definition) definitions.push(object.definition);
      if (footprint) footprints.push(footprint);
      for (const name of [...(object.calls ?? []), ...(footprint?.foreignFunctions ?? [])])
        await call(name, hasOwnScope);
      for (const use of [...(object.uses ?? []), ...(footprint?.uses ?? [])]) {
        if (!isNew(`${use} ${hasOwnScope}`)) continue;
        for (const used of objects?.find(use, hasOwnScope) ?? []) {
          // Under its name, so that two types cannot trade their definitions unseen.
          await add({ ...used, definition: used.definition && `${used.name} ${used.definition}` }, hasOwnScope);
        }
      }
    };

    await add(roots, false);
    return {
      definition: definitions.sort().join("\0"),
      footprints,
      roles: hasOwnSettings ? undefined : [...roles],
      opaque: [...opaque],
      own: [...own],
    };
  }
}

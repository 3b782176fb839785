// The views that a node's hooks make on its relation. dbt drops them with the old table, so after a rebuild each is made
// again by its hook or else dropped. What others have attached to one, or built on it, is never lost.
import type { Relation } from "@whorl/core";
import type { ViewQueries } from "../../engine.ts";
import { texts } from "../../shared/rows.ts";
import type { Connection } from "../connection.ts";
import { BRIEFLY, whenFree } from "../locks.ts";
import { besides, localName, oidOf } from "../names.ts";
import { type Dependent, dependentsOf, lockDependents, renameTo } from "../promotion/dependents.ts";
import { freeingNames, repoint } from "../promotion/repointing.ts";
import type { Statement } from "../statement.ts";
import { type Attachment, attachAll, isSame, removal } from "./attachment.ts";
import { type Attached, attachedTo, attachedWhere } from "./listing.ts";
import { EMPTY_MARK, marking } from "./marks.ts";
import { Ownership } from "./ownership.ts";

export function mayMakeView({ words }: Statement): boolean {
  return words.has("create") && words.has("view");
}

/** Whether a view has to stay: one that reads it is another owner's, or would have to be filled again. */
export function isHeld(oid: string, above: readonly Dependent[]): boolean {
  return above.some(({ reads, ours, materialized }) => reads.includes(oid) && (materialized || !ours));
}

function dropping({ kind }: Attached, name: Relation): string {
  return `drop ${kind.replace("_", " ")} ${localName(name)}`;
}

export class HookViews {
  /** By the name of each rebuilt relation, the views from before that no hook has made again, innermost first. */
  readonly #old = new Map<string, Relation[]>();
  /** The rebuilt relations whose old views the open transaction has still to drop. */
  readonly #due = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly alternatives: ViewQueries,
  ) {}

  #keyOf(node: Relation): string {
    return this.connection.server.options.hash(localName(node));
  }

  #oldOf(node: Relation): Relation[] {
    return this.#old.get(localName(node)) ?? [];
  }

  async #find(view: Relation): Promise<Attached | undefined> {
    return (await attachedWhere(this.connection, `c.oid = ${oidOf(view)} and relkind in ('v', 'm')`))[0];
  }

  #othersOn(view: Attached): Attachment[] {
    const owners = new Ownership(this.connection, view);
    return view.attachments.filter((each) => !owners.isProjects(each));
  }

  /** Call it as `node` is rebuilt, with the views on it. Gives those of its hooks, which lose the project's grants at once. */
  async retire(node: Relation, views: readonly Dependent[]): Promise<Dependent[]> {
    const { connection } = this;
    const own = views.filter(({ ours, hookOf }) => ours && hookOf === this.#keyOf(node));
    for (const { oid } of own) {
      const view = await attachedTo(connection, oid);
      const owners = new Ownership(connection, view);
      const grants = view.attachments.filter((each) => each.kind === "grant" && owners.isProjects(each));
      await connection.run(...grants.map((each) => removal(each, view)));
      await owners.claim(
        "hooks",
        [],
        view.attachments.filter((each) => !grants.includes(each)),
      );
    }
    this.#old.set(
      localName(node),
      own.map(({ relation }) => relation),
    );
    this.#due.add(localName(node));
    return own;
  }

  /** Drops the old views of some relations, or of all, except those that others still need. */
  async drop(nodes?: readonly Relation[]): Promise<void> {
    const { connection } = this;
    const due = (nodes?.map(localName) ?? [...this.#due]).filter((node) => this.#due.delete(node));
    for (const relation of due.flatMap((node) => this.#old.get(node) ?? []).reverse()) {
      const view = await this.#find(relation);
      if (!view || this.#othersOn(view).length > 0) continue;
      // The server refuses where anything depends on it.
      await connection.attempt(() => whenFree(connection, [localName(relation)], BRIEFLY, dropping(view, relation)));
    }
  }

  /** After a commit or a rollback. */
  clear(): void {
    this.#due.clear();
  }

  /** Runs a statement while the old view is out of its way, and hands what others have on that view to the new one. */
  async #replacing<T>(node: Relation, relation: Relation, run: () => Promise<T>): Promise<T> {
    const { connection, alternatives } = this;
    const [old, aside, name] = [await this.#find(relation), besides(relation), localName(relation)];
    const forget = (): void =>
      void this.#old.set(
        localName(node),
        this.#oldOf(node).filter((each) => each !== relation),
      );
    if (!old) return run().finally(forget);
    let above = await dependentsOf(connection, [old.oid]);
    const isDirect = ({ reads }: Dependent): boolean => reads.includes(old.oid);
    if (isHeld(old.oid, above)) {
      const result = await run();
      if (old.kind === "materialized_view")
        await whenFree(connection, [name], BRIEFLY, `refresh materialized view ${name}`);
      forget();
      return result;
    }
    await whenFree(connection, [name, ...above.map((view) => localName(view.relation))], BRIEFLY, async () => {
      above = await lockDependents(connection, [old.oid], []);
      await connection.run(renameTo(relation, aside.identifier));
    });
    const result = await run();
    const heir = await this.#find(relation);
    if (!heir) return connection.run(renameTo(aside, relation.identifier)).then(() => result);
    await connection.run(...freeingNames(old));
    const kept = this.#othersOn(old).filter((each) => !heir.attachments.some((made) => isSame(made, each)));
    await attachAll(connection, kept, heir);
    const context = { connection, alternatives, retired: new Map([[old.oid, relation]]) };
    const drops = await repoint(
      context,
      above,
      (view) => (isDirect(view) ? relation : undefined),
      above.filter(isDirect),
    );
    await connection.run(...[...drops.values()].reverse(), dropping(old, aside));
    forget();
    return result;
  }

  /** Runs a statement, and marks the views that it makes or replaces on `node` or on `holder`, which has its rows for now. */
  async #marking<T>(node: Relation, holder: Relation, { words }: Statement, run: () => Promise<T>): Promise<T> {
    const { connection } = this;
    const oids = await texts(
      connection.ask,
      `select oid from pg_class where oid in (${oidOf(node)}, ${oidOf(holder)})`,
    );
    const before = await dependentsOf(connection, oids);
    const result = await run();
    for (const { oid, relation, ours, rule } of await dependentsOf(connection, oids)) {
      const earlier = before.find((each) => each.oid === oid);
      if (!ours || !words.has(relation.identifier) || earlier?.rule === rule) continue;
      const owners = new Ownership(connection, await attachedTo(connection, oid));
      const mark = earlier ? owners.mark : { ...EMPTY_MARK, hooks: owners.keysOf(owners.table.attachments) };
      await connection.send(marking(relation, { ...mark, hookOf: this.#keyOf(node) }));
    }
    return result;
  }

  /** The node's old views that the statement may make again. */
  namedIn(node: Relation, { words }: Statement): Relation[] {
    return this.#oldOf(node).filter(({ identifier }) => words.has(identifier));
  }

  /** Runs a statement of the node's that may make views. Call it in a transaction if it names old ones. */
  making<T>(node: Relation, holder: Relation, statement: Statement, run: () => Promise<T>): Promise<T> {
    const marked = (): Promise<T> => this.#marking(node, holder, statement, run);
    return this.namedIn(node, statement).reduce((inner, view) => () => this.#replacing(node, view, inner), marked)();
  }
}

// Keeps what templates and hooks send from changing another target's relations, by way of a link or a deferred ref.
import { isBuilder, type Relation, relationOf, WhorlError } from "@whorl/core";
import { type ChangedRelation, type Name, targetsOf } from "@whorl/sql";
import { readSql, type Survey } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";

const CALL = /^\s*call\s/i;

export class OtherTargets {
  /** `onCopy` is told of each link that becomes a table. */
  constructor(
    private readonly survey: Survey,
    private readonly session: Session,
    private readonly onCopy: (link: Relation) => void,
  ) {}

  /**
   * Call it before the statement runs. A link whose rows it would write first becomes a copy, as if it had been cloned
   * without `--link`. Any other change to another target's relation is refused.
   */
  async protect(statement: string): Promise<void> {
    const { versions, ambient } = this.survey;
    for (const { name, rows } of await this.#targets(statement, new Set())) {
      if (!rows && !this.session.candidates(name, ambient).some((each) => this.#isDeferred(each))) continue;
      const relation = await versions.resolve(this.session, name);
      if (relation) this.refuseDeferred(relation);
      if (relation && rows) await this.#protectRows(relation, new Set());
    }
  }

  refuseDeferred(relation: Relation): void {
    if (!this.#isDeferred(relation)) return;
    const { context, relationIndex } = this.survey;
    const { key, name } = context.engine.dialect;
    throw new WhorlError("DEFERRED_WRITE", `This would change ${name(relation)}, which belongs to another target`, {
      hint: `${relationIndex.label(key(relation))} is deferred, so its ref names that target's relation. Select it, or clone it, to have one here.`,
    });
  }

  #isDeferred(relation: Relation): boolean {
    const { key } = this.survey.context.engine.dialect;
    const owner = this.survey.relationIndex.owner(key(relation));
    return owner !== undefined && key(relationOf(owner)) !== key(relation);
  }

  /** With those of the functions and procedures that it calls. `seen` holds the bodies that have been read. */
  async #targets(sql: string, seen: Set<string>): Promise<ChangedRelation[]> {
    const { context } = this.survey;
    const { syntax, traits } = context.engine.dialect;
    const targets = targetsOf(sql, syntax, seen.has(sql));
    if (!traits.writesIndirectly) return targets;
    for (const name of readSql(context, sql.replace(CALL, "select ")).footprint.foreignFunctions) {
      for (const { definition, pure } of await this.session.routines(name)) {
        if (pure || seen.has(definition)) continue;
        targets.push(...(await this.#targets(definition, seen.add(definition))));
      }
    }
    return targets;
  }

  async #resolveAll(names: readonly Name[], view: Relation): Promise<Relation[]> {
    const found: Relation[] = [];
    for (const name of names) {
      const relation = await this.survey.versions.resolve(this.session, name, view);
      if (relation) found.push(relation);
    }
    return found;
  }

  /** `seen` holds the keys of the views that have been followed. */
  async #protectRows(relation: Relation, seen: Set<string>): Promise<void> {
    const { context, state, relationIndex } = this.survey;
    const { key, traits } = context.engine.dialect;
    const isClone = state.record(relation)?.clonedFrom !== undefined;
    if (!(isClone || traits.writesIndirectly) || seen.has(key(relation))) return;
    seen.add(key(relation));
    // Until its post-hooks have run, a node that has just been built still has the record of its link.
    if ((await this.session.find(relation))?.kind !== "view") return;
    const sql = await this.session.viewDefinition(relation);
    const beneath = await this.#resolveAll(readSql(context, sql).footprint.tables, relation);
    const isKnown = (each: Relation): boolean =>
      Boolean(relationIndex.owner(key(each)) ?? relationIndex.source(key(each)));
    if (isClone && beneath.length === 1 && !beneath.some(isKnown)) {
      await this.session.create(relation, { kind: "table", sql }, "view");
      return this.onCopy(relation);
    }
    for (const each of traits.writesIndirectly ? beneath : []) {
      this.refuseDeferred(each);
      this.#refuseThrough(relation, each);
      await this.#protectRows(each, seen);
    }
  }

  /** A view that was built with deferral goes on reading the other target in later runs, which defer nothing. */
  #refuseThrough(view: Relation, table: Relation): void {
    const { context, state, relationIndex } = this.survey;
    const { key, name } = context.engine.dialect;
    const builder = state.record(table)?.builder;
    if (builder?.project !== context.project.name || isBuilder(context.project, builder)) return;
    if (relationIndex.owner(key(table))) return;
    throw new WhorlError(
      "DEFERRED_WRITE",
      `This would write through the view ${name(view)} to ${name(table)}, which belongs to the target '${builder.target}'`,
      { hint: "Build the view and what it reads in this target first." },
    );
  }
}

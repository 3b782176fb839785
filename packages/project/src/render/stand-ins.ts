// What `ref`, `source` and `this` give in one render, and the rewriting that points its SQL at their stand-ins.
import { type DataNode, isEphemeral, type RefOverride, type Relation } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { type Replacement, replaceRelations } from "@whorl/sql";
import { RelationValue } from "../context/objects/relation.ts";

/** The relation that SQL names when nothing stands in for the node. */
export function usualValue(dialect: Dialect, node: DataNode, relation: Relation): RelationValue {
  if (node.resource_type === "source")
    return RelationValue.of(dialect, relation).with({ location: node.whorl.location });
  return isEphemeral(node) ? RelationValue.cte(dialect, node.alias) : RelationValue.of(dialect, relation);
}

/**
 * A template always gets a relation with a plain name, so that macros can take it apart. The subqueries are put in
 * afterwards, where the SQL shows whether the name needs an alias.
 */
export class StandIns {
  private readonly dialect: Dialect;
  private readonly replacements = new Map<string, Replacement>();
  /** Names that only need an alias, and only in SQL that qualifies a column by it. */
  private readonly aliases = new Map<string, Replacement>();
  /** What `ref(…).render()` prints, since that opts out of filters, and the name that it becomes. */
  private readonly unfiltered = new Map<string, string>();

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  valueFor(usual: RelationValue, override: RefOverride | undefined, empty: boolean): RelationValue {
    const alias = usual.state.type === "cte" ? usual.str() : this.dialect.name({ ...usual.relation, ...UNQUALIFIED });
    if (override?.kind === "query") {
      const value = usual.with({ location: undefined, type: null, query: override.sql });
      return this.replace(value, `(\n${override.sql}\n)`, alias);
    }
    const read = override?.kind === "relation" ? RelationValue.of(this.dialect, override.relation) : usual;
    const where = empty ? "false limit 0" : override?.kind === "filter" ? override.where : undefined;
    if (where !== undefined) {
      const name = read.str();
      const unfiltered = `_whorl_unfiltered_${this.unfiltered.size}_`;
      this.unfiltered.set(unfiltered, name);
      const query = read.state.location === undefined ? undefined : `select * from ${name}`;
      const value = read.with({ location: undefined, unfiltered, query });
      return this.replace(value, `(select * from ${name} where ${where})`, alias);
    }
    if (read !== usual) return this.replace(read, read.str(), alias);
    if (this.dialect.needsAlias(usual.relation) && usual.state.location === undefined) {
      this.aliases.set(usual.relation.identifier.toLowerCase(), { rendered: usual.str(), by: usual.str(), alias });
    }
    return usual;
  }

  /** Makes SQL that spells out the usual name, in place of a `ref`, read the stand-in too. */
  coverSpellings(usual: Relation, standIn: Relation): void {
    const { dialect } = this;
    const forms = (part: string): string[] =>
      dialect.columnKey(part) === dialect.columnKey(dialect.fold(part)) && /^\w+$/.test(part)
        ? [dialect.quote(part), part]
        : [dialect.quote(part)];
    const short = forms(usual.schema).flatMap((schema) => forms(usual.identifier).map((name) => `${schema}.${name}`));
    const long = (usual.database ? forms(usual.database) : []).flatMap((first) =>
      short.map((rest) => `${first}.${rest}`),
    );
    const [by, alias] = [dialect.name(standIn), dialect.name({ ...usual, ...UNQUALIFIED })];
    for (const rendered of [...short, ...long]) this.replacements.set(rendered, { rendered, by, alias });
  }

  private replace(value: RelationValue, by: string, alias: string): RelationValue {
    this.replacements.set(value.str(), { rendered: value.str(), by, alias });
    return value;
  }

  redirect(sql: string): string {
    const lower = this.aliases.size > 0 ? sql.toLowerCase() : "";
    const aliases = [...this.aliases].filter(
      ([name]) => lower.includes(`${name}.`) || lower.includes(`${this.dialect.quote(name).slice(1)}.`),
    );
    const replacements = [...aliases.map(([, alias]) => alias), ...this.replacements.values()];
    let text = replaceRelations(sql, this.dialect.syntax, replacements);
    for (const [mark, name] of this.unfiltered) text = text.replaceAll(mark, () => name);
    return text;
  }
}

const UNQUALIFIED = { database: null, schema: "" };

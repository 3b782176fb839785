// What `ref`, `source` and `this` give in one render, and the rewriting that points its SQL at their stand-ins.
import { type DataNode, isEphemeral, type QueryPort, type RefOverride, type Relation, WhorlError } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import {
  byName,
  inspectQuery,
  isOpaqueCall,
  type Name,
  type Replacement,
  replaceRelations,
  storedName,
} from "@whorl/sql";
import { RelationValue } from "../context/objects/relation.ts";

/** The relation that SQL names when nothing stands in for the node. */
export function usualValue(dialect: Dialect, node: DataNode, relation: Relation): RelationValue {
  if (node.resource_type === "source")
    return RelationValue.of(dialect, relation).with({ location: node.whorl.location });
  return isEphemeral(node) ? RelationValue.cte(dialect, node.alias) : RelationValue.of(dialect, relation);
}

/** `rendered` is the name that `ref` prints. */
type Printed = Replacement & { readonly rendered: string };

/**
 * A template always gets a relation with a plain name, so that macros can take it apart. The subqueries are put in
 * afterwards, where the SQL shows whether the name needs an alias.
 */
export class StandIns {
  /** By relation key. */
  private readonly replacements = new Map<string, Printed>();
  /** Names that only need an alias, and only in SQL that qualifies a column by it. */
  private readonly aliases = new Map<string, Printed>();
  /** What `ref(…).render()` prints, since that opts out of filters, and the name that it becomes. */
  private readonly unfiltered = new Map<string, string>();

  /** `database` is the one that a name without its first part is in. */
  constructor(
    private readonly dialect: Dialect,
    private readonly database: string | null,
    private readonly warehouse: QueryPort | undefined,
  ) {}

  valueFor(usual: RelationValue, override: RefOverride | undefined, empty: boolean): RelationValue {
    const alias = usual.state.type === "cte" ? usual.str() : this.dialect.name({ ...usual.relation, ...UNQUALIFIED });
    if (override?.kind === "query") {
      const value = usual.with({ location: undefined, type: null, query: override.sql });
      return this.replace(usual, value, `(\n${override.sql}\n)`, alias);
    }
    const read = override?.kind === "relation" ? RelationValue.of(this.dialect, override.relation) : usual;
    const where = empty ? "false limit 0" : override?.kind === "filter" ? override.where : undefined;
    if (where !== undefined) {
      const name = read.str();
      const unfiltered = `_whorl_unfiltered_${this.unfiltered.size}_`;
      this.unfiltered.set(unfiltered, name);
      const query = read.state.location === undefined ? undefined : `select * from ${name}`;
      const value = read.with({ location: undefined, unfiltered, query });
      return this.replace(usual, value, `(select * from ${name} where ${where})`, alias);
    }
    if (read !== usual) return this.replace(usual, read, read.str(), alias);
    if (this.dialect.needsAlias(usual.relation) && usual.state.location === undefined) {
      this.aliases.set(usual.relation.identifier.toLowerCase(), { rendered: usual.str(), by: usual.str(), alias });
    }
    return usual;
  }

  private replace(usual: RelationValue, value: RelationValue, by: string, alias: string): RelationValue {
    const replacement = { rendered: value.str(), by, alias };
    for (const { relation, state } of [usual, value])
      this.replacements.set(state.type === "cte" ? usual.str() : this.dialect.key(relation), replacement);
    return value;
  }

  /** A render that has no warehouse knows no search path. */
  private relationsNamed(name: Name): readonly Relation[] {
    const [identifier = "", schema, database] = name.map((part) => storedName(part, this.dialect.syntax)).reverse();
    const qualified = schema === undefined ? [] : [{ database: database ?? this.database, schema, identifier }];
    return this.warehouse?.relationsNamed?.(name) ?? qualified;
  }

  /** A function that takes a table's name or a query as text would read the real rows. */
  private refuseNamesInStrings(sql: string): void {
    const strings = sql.match(/'[^']*'/g) ?? [];
    const named = [...this.replacements.values()].find(
      ({ rendered, by }) => by !== rendered && strings.some((text) => text.includes(rendered)),
    );
    const call = named && inspectQuery(sql, this.dialect.syntax).unknowns.find(isOpaqueCall);
    if (!call) return;
    throw new WhorlError(
      "READS_REAL_TABLE",
      `${call.text} would read all of ${named.rendered}, and not the rows that stand in for it`,
      {
        hint: "Name the relation in the query itself, and not in a string.",
      },
    );
  }

  redirect(sql: string): string {
    const lower = this.aliases.size > 0 ? sql.toLowerCase() : "";
    const aliases = [...this.aliases].filter(
      ([name]) => lower.includes(`${name}.`) || lower.includes(`${this.dialect.quote(name).slice(1)}.`),
    );
    const { syntax, key } = this.dialect;
    const printed = [...aliases.map(([, alias]) => alias), ...this.replacements.values()];
    if (printed.length === 0) return sql;
    const asPrinted = byName(syntax, printed);
    const find = (name: Name): Replacement | undefined =>
      this.relationsNamed(name)
        .map((relation) => this.replacements.get(key(relation)))
        .find(Boolean) ?? asPrinted(name);
    this.refuseNamesInStrings(sql);
    let text = replaceRelations(sql, syntax, find);
    for (const [mark, name] of this.unfiltered) text = text.replaceAll(mark, () => name);
    return text;
  }
}

const UNQUALIFIED = { database: null, schema: "" };

// A from clause to the scope that it opens.

import { nearNames } from "@whorl/core";
import type { Alias, From, Join, Mention, Uses } from "../parser/tree.ts";
import { nameText, partKey, storedName } from "../text/names.ts";
import { bindTerm, bindUses } from "./bind-query.ts";
import { type BindingContext, reportFault, unchecked } from "./context.ts";
import { lookUp, type Scope, type Source, unknownColumn } from "./scope.ts";
import { beside, COMPUTED, ColumnSet, EVERY_COLUMN, eitherOf, type Field, rowOf, unknownShape } from "./shape.ts";

type Tables = Pick<Scope, "sources" | "all">;

/** A join's condition, and the tables that it joins. */
export interface Condition extends Tables {
  readonly on: Uses;
}

const NO_TABLES: Tables = { sources: [], all: new ColumnSet([]) };

/** The conditions are left to the caller, as in some engines they see the whole select. */
export function bindFrom(
  from: readonly From[],
  outer: Scope | undefined,
  context: BindingContext,
): Tables & { readonly conditions: readonly Condition[] } {
  const conditions: Condition[] = [];

  /** `before` is what lies to the left, which a lateral subquery or a function may read. */
  function bind(item: From, before: Scope): Tables {
    const single = (name: Source["name"], bare: ColumnSet): Tables => {
      const shape = renamed(bare, item.alias, context);
      return { sources: [{ name: item.alias?.name ?? name, shape }], all: shape };
    };
    if (item.kind === "table") return single(item.table.name.at(-1), tableShape(item.table, outer, context));
    if (item.kind === "function") {
      if (item.pivoted && context.log) {
        const { conditions: inner, ...tables } = bindFrom([item.pivoted], before, unchecked(context));
        for (const { on } of inner) bindUses(on, { ...tables, outer: before }, unchecked(context), "join");
        context.log.add("pivot", rowOf(tables.all));
      }
      const { origins } = bindUses(item.uses, before, context, "table function");
      return single(item.name, unknownShape({ origins, copied: false }));
    }
    if (item.kind === "query") {
      const sees = item.lateral || context.syntax.scopes.implicitLateral ? before : outer;
      return single(undefined, bindTerm(item.query, sees, context));
    }
    let left = bind(item.first, before);
    for (const join of item.joins) {
      const right = bind(join.right, { ...left, lenient: true, outer: before });
      const both = joined(left, right, join, context);
      conditions.push({ ...both, on: join.on });
      if (join.side !== "filter") left = both;
    }
    if (!item.alias) return left;
    const aliased = single(undefined, left.all);
    // Only some engines hide the tables inside a join that has an alias.
    return {
      ...aliased,
      sources: [...aliased.sources, ...left.sources.map(({ name }) => ({ name, shape: unknownShape() }))],
    };
  }

  let tables = NO_TABLES;
  for (const item of from) {
    const next = bind(item, { ...tables, lenient: true, outer });
    tables = tables === NO_TABLES ? next : sideBySide(tables, next, [...tables.all.fields, ...next.all.fields]);
  }
  return { ...tables, conditions };
}

/** Applies the column names of `t (a, b)`, which go by position. */
export function renamed(shape: ColumnSet, alias: Alias | undefined, { syntax, log }: BindingContext): ColumnSet {
  if (!alias || alias.columns.length === 0) return shape;
  const { unlisted } = shape;
  log?.addPlaced("column list", rowOf(new ColumnSet(shape.fields.slice(0, alias.columns.length), unlisted)));
  const fields = alias.columns.map((part, at): Field => {
    const value = unlisted
      ? shape.fields.length === 0
        ? unlisted(EVERY_COLUMN)
        : COMPUTED
      : (shape.fields[at] ?? COMPUTED);
    const origins = value.origins.filter(({ column }) => column !== EVERY_COLUMN);
    return { name: storedName(part, syntax), key: partKey(part, syntax), origins, copied: value.copied && !unlisted };
  });
  return new ColumnSet(unlisted ? fields : [...fields, ...shape.fields.slice(fields.length)], unlisted);
}

function tableShape(table: Mention, outer: Scope | undefined, context: BindingContext): ColumnSet {
  const { keywordQualifiers, cteChecked } = context.syntax.scopes;
  // `recurring.t` is all that the recursive CTE `t` has given so far.
  const isRecurring =
    keywordQualifiers.includes("recurring") && table.name.length === 2 && /^recurring\./i.test(nameText(table.name));
  const [only, second] = table.name.slice(isRecurring ? 1 : 0);
  const known: string[] = [];
  for (let ctes = second ? undefined : context.ctes; ctes && only; ctes = ctes.outer) {
    const cte = ctes.byKey.get(partKey(only, context.syntax));
    if (!cte) continue;
    if (!outer || cteChecked !== "where read") context.report.includes.add(cte.report);
    if (!cte.shape && context.log) context.log.missedReads = true;
    return cte.shape ?? unknownShape();
  }
  const shape = context.table(table.name);
  if (shape) return shape;
  for (let ctes = context.ctes; ctes; ctes = ctes.outer) for (const { name } of ctes.byKey.values()) known.push(name);
  const written = nameText(table.name);
  const code = nearNames(written, known).length > 0 ? "UNKNOWN_TABLE" : "MISSING_TABLE";
  reportFault(context, table, written, { code, message: `there is no table "${written}"`, known });
  return unknownShape();
}

function sideBySide(left: Tables, right: Tables, fields: readonly Field[]): Tables {
  const all = new ColumnSet(fields, beside([left.all.unlisted, right.all.unlisted]));
  return { sources: [...left.sources, ...right.sources], all };
}

function joined(left: Tables, right: Tables, { using, side }: Join, context: BindingContext): Tables {
  const { syntax, log } = context;
  if (using === "natural" && (left.all.unlisted || right.all.unlisted)) {
    for (const { all } of [left, right]) log?.add("natural join", rowOf(all));
  }
  const shared = new Map<string | undefined, Field>();
  const parts =
    using === "natural"
      ? left.all.fields
          .filter(({ key }) => key && right.all.withKey(key)[0])
          .map(({ name }) => ({ text: name, quoted: true }))
      : using.flatMap(({ name }) => name.slice(-1));
  for (const [at, part] of parts.entries()) {
    const [ours = COMPUTED, theirs = COMPUTED] = [left, right].map(({ all, sources }) => {
      const value = lookUp(all, part, syntax);
      const mention = using === "natural" ? undefined : using[at];
      if (!value && mention) reportFault(context, mention, part.text, unknownColumn(part, sources));
      if (value) log?.add("join", value);
      return value;
    });
    const { origins, copied } = side === "both" ? eitherOf([ours, theirs]) : side === "right" ? theirs : ours;
    const key = partKey(part, syntax);
    shared.set(key, { name: left.all.withKey(key)[0]?.name ?? part.text, key, origins, copied });
  }
  const others = ({ all }: Tables): Field[] => all.fields.filter(({ key }) => !shared.has(key));
  const inPlace = !syntax.scopes.usingColumnsFirst && !left.all.unlisted;
  const ours = inPlace
    ? left.all.fields.map((field) => shared.get(field.key) ?? field)
    : [...shared.values(), ...others(left)];
  return sideBySide(left, right, [...ours, ...others(right)]);
}

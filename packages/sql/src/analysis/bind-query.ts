// A query to its columns, with a finding for each name that means nothing or too much.

import { isConstant } from "../parser/keywords.ts";
import type { Branch, ColumnReference, From, LateClause, Query, Select, Term, Uses } from "../parser/tree.ts";
import { lowerAscii, partKey } from "../text/names.ts";
import { bindFrom, renamed } from "./bind-from.ts";
import { bindStar, bindValue } from "./bind-items.ts";
import { type BindingContext, type BoundCte, newReport, reportFault, unchecked } from "./context.ts";
import { type Fault, guessAt, resolve, type Scope } from "./scope.ts";
import {
  beside,
  COMPUTED,
  ColumnSet,
  type Field,
  originsOf,
  rowOf,
  stacked,
  type Unlisted,
  unknownShape,
  type ValueOrigins,
} from "./shape.ts";
import type { Clause } from "./use-log.ts";

const NO_COLUMNS = new ColumnSet([]);

export function bindTerm(term: Term, outer: Scope | undefined, context: BindingContext): ColumnSet {
  if (term.kind === "opaque") return unknownShape();
  if (term.kind === "query") return bindQuery(term, outer, context);
  if (term.kind === "select") return bindSelect(term, undefined, outer, context);
  const scope = { sources: [], all: NO_COLUMNS, outer };
  const fields = term.columns.map((uses, at) => {
    const name = context.syntax.scopes.valuesColumn(at);
    return { ...bindUses(uses, scope, context), name, key: undefined };
  });
  return new ColumnSet(fields, term.columns.some(({ spreads }) => spreads) ? () => COMPUTED : undefined);
}

/**
 * In `(select max(day) from this)`, a `day` that the table lacks is the outer query's, and so the aggregate becomes the
 * outer query's too. That is never meant, unless a qualifier says so.
 */
function outerAggregate(reference: ColumnReference, scope: Scope, { own, syntax }: BindingContext): Fault | undefined {
  const { aggregated } = reference;
  if (!aggregated || reference.name.length > 1 || !scope.sources.some(({ shape }) => shape === own)) return undefined;
  const inner = { ...scope, outer: undefined };
  if (aggregated.some((each) => "origins" in resolve(each, inner, syntax))) return undefined;
  const found = resolve(reference, inner, syntax);
  return "origins" in found ? undefined : found;
}

/** `true` and `current_date` are no columns of a table, just because its columns are not known. */
function isKeyword(
  { name: [part, more], doubtful }: ColumnReference,
  scope: Scope,
  { syntax }: BindingContext,
): boolean {
  if (!doubtful || !part || more || part.quoted || !isConstant(lowerAscii(part.text))) return false;
  return !!scope.all.unlisted && scope.all.withKey(partKey(part, syntax)).length === 0;
}

export function bindUses(uses: Uses, scope: Scope, context: BindingContext, clause: Clause = "select"): ValueOrigins {
  const { syntax, log } = context;
  const values: ValueOrigins[] = [];
  for (const reference of uses.references) {
    const found = outerAggregate(reference, scope, context) ?? resolve(reference, scope, syntax);
    if (isKeyword(reference, scope, context)) log?.add(clause, guessAt(reference.name, syntax));
    else if ("origins" in found) values.push(found);
    else if (!reference.doubtful) {
      log?.add(clause, guessAt(reference.name, syntax));
      const written = reference.name.at(found.code === "UNKNOWN_TABLE" ? -2 : -1);
      reportFault(context, reference, written?.text ?? "", found);
    }
  }
  for (const { query, valued } of uses.queries) {
    const shape = bindQuery(query, scope, context);
    if (valued) values.push(rowOf(shape));
  }
  if (uses.unnamed) log?.add("pattern", rowOf(scope.all));
  const value = { origins: originsOf(values), copied: values.length === 1 && values[0]?.copied === true };
  log?.add(clause, value);
  return value;
}

/** `self` is the CTE that this query defines, where its later branches may read it. */
function bindQuery(
  query: Query,
  outer: Scope | undefined,
  around: BindingContext,
  self?: (first: ColumnSet) => void,
): ColumnSet {
  const context = query.ctes.length > 0 ? withCtes(query, outer, around) : around;
  const { first, rest, order } = query;
  if (first.kind === "select" && rest.length === 0) return bindSelect(first, order, outer, context);
  let shape = bindTerm(first, outer, context);
  self?.(shape);
  for (const branch of rest) {
    const next = bindTerm(branch.term, outer, context);
    for (const side of [shape, next]) logBranch(branch, side, context);
    if (branch.operator !== "except") shape = stacked(shape, next, branch.byName);
  }
  // The `order by` of a union may name a column of any branch, by rules that differ: it is not checked.
  if (order && context.log) {
    bindUses(order.uses, { sources: [], all: shape, outer }, unchecked(context), order.clause);
    logPositions(order, shape, context);
  }
  return shape;
}

function logBranch({ operator, appends, byName }: Branch, side: ColumnSet, { log }: BindingContext): void {
  if (!appends) log?.add(operator, rowOf(side));
  else if (!byName) log?.addPlaced(operator, rowOf(side));
}

/** `summaries` are the fields that `group by all` leaves out. */
function logPositions(
  { clause, positions }: LateClause,
  { fields, unlisted }: ColumnSet,
  { log }: BindingContext,
  summaries: ReadonlySet<Field> = new Set(),
): void {
  if (!log) return;
  for (const position of positions) {
    const all = clause === "group by" ? fields.filter((field) => !summaries.has(field)) : fields;
    const meant = position === "all" || unlisted ? all : fields.slice(position - 1, position);
    log.add(clause, rowOf(new ColumnSet(meant, unlisted)));
    // Without an earlier column of a `*`, the position means another.
    if (position !== "all") log.addPlaced(clause, rowOf(new ColumnSet(fields.slice(0, position))));
  }
}

function withCtes({ ctes, recursive }: Query, outer: Scope | undefined, around: BindingContext): BindingContext {
  const { syntax } = around;
  const byKey = new Map<string, BoundCte>();
  const context = { ...around, ctes: { byKey, outer: around.ctes } };
  const bound = ctes.map((cte) => ({
    cte,
    entry: { name: cte.name.text, shape: undefined, report: newReport() } as BoundCte,
  }));
  const seesAll = recursive || syntax.scopes.cteVisible === "always";
  if (seesAll) for (const { cte, entry } of bound) byKey.set(partKey(cte.name, syntax), entry);
  for (const { cte, entry } of bound) {
    const define = (shape: ColumnSet): void => {
      entry.shape = renamed(shape, cte, context);
      byKey.set(partKey(cte.name, syntax), entry);
    };
    const seesItself = seesAll || syntax.scopes.cteVisible === "in any last branch";
    define(bindQuery(cte.query, outer, { ...context, report: entry.report }, seesItself ? define : undefined));
    if (syntax.scopes.cteChecked === "always") around.report.includes.add(entry.report);
  }
  return context;
}

function hasUsing(from: From): boolean {
  return from.kind === "joins" && (hasUsing(from.first) || from.joins.some(({ using }) => using.length > 0));
}

function bindSelect(
  select: Select,
  order: LateClause | undefined,
  outer: Scope | undefined,
  context: BindingContext,
): ColumnSet {
  const { syntax } = context;
  const { sources, all, conditions } = bindFrom(select.from, outer, context);
  const aliases = new Map<string, ValueOrigins>();
  const lenient = syntax.grammar.extensions.includes("lenient using") && select.from.some(hasUsing);
  const plain: Scope = { sources, all, lenient, outer };
  const aliased: Scope = { ...plain, aliases };
  const fields: Field[] = [];
  const unlisted: (Unlisted | undefined)[] = [];
  const summaries = new Set<Field>();
  for (const item of select.items) {
    const scope = syntax.scopes.aliasesVisibleFrom === "select" ? aliased : plain;
    const shape = item.kind === "star" ? bindStar(item, scope, context) : bindValue(item, scope, context);
    for (const field of shape.fields) fields.push(field);
    const isSummary = item.kind === "value" && item.uses.references.some(({ aggregated }) => aggregated);
    if (isSummary && shape.fields[0]) summaries.add(shape.fields[0]);
    unlisted.push(shape.unlisted);
    if (item.kind === "value" && item.alias) aliases.set(partKey(item.alias, syntax), shape.fields[0] ?? COMPUTED);
  }
  const shape = new ColumnSet(fields, beside(unlisted));
  const early = syntax.scopes.aliasesVisibleFrom === "group by" ? plain : aliased;
  for (const { on, ...tables } of conditions)
    bindUses(on, { ...early, ...tables, outer: { ...early, lenient: true } }, context, "join");
  bindUses(select.where, early, context, "where");
  for (const field of fields) if (field.key !== undefined) aliases.set(field.key, field);
  const late = { ...aliased, outer: { sources: [], all: shape, lenient: true, outer } };
  for (const each of order ? [...select.later, order] : select.later) {
    bindUses(each.uses, late, context, each.clause);
    logPositions(each, shape, context, summaries);
  }
  if (select.distinct) context.log?.add("distinct", rowOf(shape));
  return shape;
}

import type { StarItem, ValueItem } from "../parser/tree.ts";
import { lowerAscii, type Name, type NamePart, nameText, partKey, storedName } from "../text/names.ts";
import { bindUses } from "./bind-query.ts";
import { type BindingContext, reportFault } from "./context.ts";
import { resolve, type Scope, sourcesNamed, unknownQualifier } from "./scope.ts";
import { COMPUTED, ColumnSet, eitherOf, type Field, guess, rowOf, unknownShape, type ValueOrigins } from "./shape.ts";

export function bindValue(item: ValueItem, scope: Scope, context: BindingContext): ColumnSet {
  const { origins, copied } = bindUses(item.uses, scope, context);
  const part = item.alias ?? item.bare?.name.at(-1);
  const value = { origins, copied: copied && item.bare !== undefined };
  const field = part
    ? named(value, part, context)
    : { ...value, name: context.sql.slice(item.start, item.end), key: undefined };
  return item.uses.spreads ? new ColumnSet(item.alias ? [field] : [], () => value) : new ColumnSet([field]);
}

function named({ origins, copied }: ValueOrigins, part: NamePart, { syntax }: BindingContext): Field {
  return { name: storedName(part, syntax), key: partKey(part, syntax), origins, copied };
}

export function bindStar(star: StarItem, scope: Scope, context: BindingContext): ColumnSet {
  const shape = star.qualifier ? qualifiedShape(star.qualifier, scope, context) : scope.all;
  if (star.exclude.length + star.replace.length + star.rename.length === 0) return shape;
  const matcher = (name: Name): ((field: Field) => boolean) => {
    const [column, table] = name.toReversed();
    const key = column && partKey(column, context.syntax);
    const within = table && sourcesNamed(table, scope, context.syntax)[0]?.shape.withKey(key);
    return (field) => field.key === key && (!within || within.includes(field));
  };
  const changed = [
    ...star.exclude,
    ...star.rename.map(([name]) => name),
    ...star.replace.flatMap(({ alias }) => (alias ? [[alias]] : [])),
  ];
  const gone = new Set<string>();
  for (const name of changed) {
    const column = name.at(-1);
    if (!column) continue;
    const stored = storedName(column, context.syntax);
    const listed = shape.fields.filter(matcher(name));
    context.log?.add("select", listed.length > 0 ? eitherOf(listed) : (shape.unlisted ?? guess)(stored));
    if (name.length === 1) gone.add(lowerAscii(stored));
  }
  let fields = shape.fields;
  for (const matches of star.exclude.map(matcher)) fields = fields.filter((field) => !matches(field));
  const swap = (name: Name, change: (old: ValueOrigins) => Field): void => {
    const matches = matcher(name);
    const unseen = fields.some(matches) ? undefined : shape.unlisted?.(name.at(-1)?.text ?? "");
    fields = unseen ? [...fields, change(unseen)] : fields.map((field) => (matches(field) ? change(field) : field));
  };
  for (const item of star.replace) {
    const [field] = bindValue(item, scope, context).fields;
    if (item.alias && field) swap([item.alias], () => field);
  }
  for (const [name, to] of star.rename) swap(name, (old) => named(old, to, context));
  const isQualified = star.exclude.some((name) => name.length > 1) || star.rename.some(([name]) => name.length > 1);
  // What these do to a `using` column, or to an expression without a name, is not modelled.
  const isExact = !isQualified && shape.withKey(undefined).length === 0;
  const others = shape.unlisted ?? (isExact ? undefined : guess);
  return new ColumnSet(fields, others && ((column) => (gone.has(lowerAscii(column)) ? COMPUTED : others(column))));
}

function qualifiedShape(
  qualifier: NonNullable<StarItem["qualifier"]>,
  innermost: Scope,
  context: BindingContext,
): ColumnSet {
  const { syntax } = context;
  const table = qualifier.name.at(-1);
  for (let scope: Scope | undefined = innermost; scope && table; scope = scope.outer) {
    const [source, rival] = sourcesNamed(table, scope, syntax);
    if (source && !rival) return source.shape;
    if (source || scope.sources.some(({ name }) => !name)) {
      context.log?.add("pattern", rowOf(scope.all));
      return unknownShape();
    }
  }
  const struct = resolve({ ...qualifier, doubtful: true }, innermost, syntax);
  if ("origins" in struct) {
    context.log?.add("select", struct);
    return unknownShape({ ...struct, copied: false });
  }
  reportFault(context, qualifier, table?.text ?? "", unknownQualifier(nameText(qualifier.name), innermost));
  return unknownShape();
}

// Finds and applies a filter or a test by name, and holds the filters and tests that themselves do so.

import { fail } from "../error.ts";
import type { JinjaEnvironment } from "../runtime/environment.ts";
import { truthy } from "../values/compare.ts";
import { bindArguments, own } from "../values/function.ts";
import { iterate, lazily, PyIterator } from "../values/iteration.ts";
import type { Kwargs, Value } from "../values/object.ts";
import { Undefined } from "../values/object.ts";
import { expectString, str } from "../values/text.ts";
import { COLLECTION_FILTERS, getterOf } from "./collections.ts";
import { MARKUP_FILTERS } from "./markup.ts";
import { SCALAR_FILTERS } from "./scalars.ts";
import { TESTS } from "./tests.ts";
import { TEXT_FILTERS } from "./text.ts";

type Dispatching = (value: Value, args: readonly Value[], kwargs: Kwargs, environment: JinjaEnvironment) => Value;

function findFilter(name: string): (typeof TEXT_FILTERS)[string] | undefined {
  return (
    own(TEXT_FILTERS, name) ?? own(COLLECTION_FILTERS, name) ?? own(SCALAR_FILTERS, name) ?? own(MARKUP_FILTERS, name)
  );
}

export function applyFilter(
  name: string,
  value: Value,
  args: readonly Value[],
  kwargs: Kwargs,
  environment: JinjaEnvironment,
): Value {
  const supplied = environment.filters && own(environment.filters, name);
  if (supplied) return supplied(value, args, kwargs);
  const plain = findFilter(name);
  const dispatch = plain ? undefined : own(DISPATCHING_FILTERS, name);
  const result = dispatch
    ? dispatch(value, args, kwargs, environment)
    : (plain ?? fail(`there is no filter named '${name}'`))(value, args, kwargs, name);
  // The first of no items, say, is as lenient as any other missing value.
  return result instanceof Undefined && environment.undefinedType ? result.as(environment.undefinedType) : result;
}

export function applyTest(
  name: string,
  value: Value,
  args: readonly Value[],
  kwargs: Kwargs,
  environment: JinjaEnvironment,
): boolean {
  if (name === "test") return value === "test" || value === "filter" || !!own(TESTS, str(value));
  if (name === "filter") {
    return !!(findFilter(str(value)) ?? own({ ...DISPATCHING_FILTERS, ...environment.filters }, str(value)));
  }
  return truthy((own(TESTS, name) ?? fail(`there is no test named '${name}'`))(value, args, kwargs, name));
}

/** Nothing is read until the result is; a false value, such as None, counts as empty. */
function* membersOf(value: Value): Generator<Value> {
  if (truthy(value)) yield* lazily(value);
}

function* map(value: Value, args: readonly Value[], kwargs: Kwargs, environment: JinjaEnvironment): Generator<Value> {
  const [name, ...rest] = args;
  const convert =
    name === undefined
      ? getterOf(...bindArguments("map", ["attribute", "default?"], [], kwargs), environment.undefinedType)
      : (item: Value): Value => applyFilter(expectString(name), item, rest, kwargs, environment);
  for (const item of membersOf(value)) yield convert(item);
}

function selector(keep: boolean, byAttribute: boolean): Dispatching {
  function* select(
    value: Value,
    args: readonly Value[],
    kwargs: Kwargs,
    environment: JinjaEnvironment,
  ): Generator<Value> {
    const attribute = byAttribute ? (args[0] ?? fail("the name of an attribute is missing")) : null;
    const get = getterOf(attribute, null, environment.undefinedType);
    const [name, ...rest] = args.slice(byAttribute ? 1 : 0);
    for (const item of membersOf(value)) {
      const passes =
        name === undefined ? truthy(get(item)) : applyTest(str(name), get(item), rest, kwargs, environment);
      if (passes === keep) yield item;
    }
  }
  return (...given) => new PyIterator(select(...given));
}

const DISPATCHING_FILTERS: Readonly<Record<string, Dispatching>> = {
  map: (...given) => new PyIterator(map(...given)),
  select: selector(true, false),
  reject: selector(false, false),
  selectattr: selector(true, true),
  rejectattr: selector(false, true),
  random: (value, _args, _kwargs, environment) => {
    const items = iterate(value);
    if (items.length === 0) return new Undefined("random", "there is no random item: the sequence is empty");
    const fraction = environment.random?.() ?? fail("the random filter is not available here");
    return items[Math.floor(fraction * items.length)] as Value;
  },
};

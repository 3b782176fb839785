// The `itertools` module. Its iterators are lazy, so an endless one can be cut short with `islice`.

import { checkLimit, fail } from "../error.ts";
import { expectSync } from "../eventually.ts";
import { truthy } from "../values/compare.ts";
import {
  type BoundArguments,
  bindArguments,
  call,
  defineFunction,
  Module,
  PyFunction,
  type Signature,
  withAttributes,
} from "../values/function.ts";
import { iterate, lazily, PyIterator } from "../values/iteration.ts";
import { expectInt } from "../values/number.ts";
import type { Value } from "../values/object.ts";
import { operate } from "../values/operators.ts";
import { Tuple } from "../values/sequences.ts";

function* count(start: Value = 0, step: Value = 1): Generator<Value> {
  for (let value = start; ; value = operate("+", value, step)) yield value;
}

function* cycle(source: Value): Generator<Value> {
  const items = iterate(source);
  while (items.length > 0) yield* items;
}

function* repeat(value: Value, times: Value | undefined): Generator<Value> {
  for (let left = times === undefined ? Infinity : expectInt(times); left > 0; left--) yield value;
}

function* accumulate(source: Value, combine: Value = null, initial: Value = null): Generator<Value> {
  let total: Value | undefined = initial ?? undefined;
  if (total !== undefined) yield total;
  for (const item of lazily(source)) {
    if (total === undefined) total = item;
    else total = combine === null ? operate("+", total, item) : expectSync<Value>(call(combine, [total, item]));
    yield total;
  }
}

function* chain(sources: Iterable<Value>): Generator<Value> {
  for (const source of sources) yield* lazily(source);
}

function* compress(source: Value, selectors: Value): Generator<Value> {
  const choices = lazily(selectors)[Symbol.iterator]();
  for (const item of lazily(source)) {
    const choice = choices.next();
    if (choice.done) return;
    if (truthy(choice.value)) yield item;
  }
}

function* islice(source: Value, first: Value, second: Value | undefined, step: Value = null): Generator<Value> {
  const start = second === undefined ? 0 : expectInt(first ?? 0);
  const last = second === undefined ? first : second;
  const [stop, stride] = [last === null ? Infinity : expectInt(last), expectInt(step ?? 1)];
  if (start < 0 || stop < 0 || stride < 1) fail("islice() takes no negative bound, and a step of at least 1");
  const items = lazily(source)[Symbol.iterator]();
  for (let index = 0; index < stop; index++) {
    const item = items.next();
    if (item.done) return;
    if (index >= start && (index - start) % stride === 0) yield item.value;
  }
}

function* starmap(callee: Value, source: Value): Generator<Value> {
  for (const item of lazily(source)) yield expectSync(call(callee, iterate(item)));
}

function* zipLongest(sources: readonly Value[], filler: Value = null): Generator<Value> {
  const iterators = sources.map((source) => lazily(source)[Symbol.iterator]());
  for (;;) {
    const steps = iterators.map((iterator) => iterator.next());
    if (steps.every(({ done }) => done)) return;
    yield new Tuple(steps.map((step) => (step.done ? filler : step.value)));
  }
}

/** Each way of picking one member from every pool in turn, where `allowed` accepts each index after those before. */
function* picks(
  pools: readonly (readonly Value[])[],
  allowed: (index: number, before: readonly number[]) => boolean,
  before: readonly number[] = [],
): Generator<Value> {
  const pool = pools[before.length];
  if (!pool) yield new Tuple(before.map((index, place) => pools[place]?.[index] as Value));
  else for (const index of pool.keys()) if (allowed(index, before)) yield* picks(pools, allowed, [...before, index]);
}

function copies<T>(item: T, times: Value): T[] {
  if (expectInt(times) < 0) fail("the count cannot be negative");
  checkLimit("range length", expectInt(times));
  return Array.from({ length: expectInt(times) }, () => item);
}

function product(sources: readonly Value[], times: Value = 1): Iterable<Value> {
  const pools = copies(sources.map(iterate), times).flat();
  return pools.some((pool) => pool.length === 0) ? [] : picks(pools, () => true);
}

function permutations(source: Value, size: Value = null): Iterable<Value> {
  const items = iterate(source);
  const pools = copies(items, size ?? items.length);
  return pools.length > items.length ? [] : picks(pools, (index, before) => !before.includes(index));
}

/** `gap` is how far each index must be past the one before. */
function combinations(source: Value, size: Value, gap: 0 | 1): Iterable<Value> {
  const items = iterate(source);
  const pools = copies(items, size);
  const leavesRoom = (index: number, taken: number): boolean => index + gap * (pools.length - taken - 1) < items.length;
  return picks(pools, (index, before) => index >= (before.at(-1) ?? -gap) + gap && leavesRoom(index, before.length));
}

function iterator<const S extends Signature>(
  name: string,
  signature: S,
  body: (...args: BoundArguments<S>) => Iterable<Value>,
): PyFunction {
  return defineFunction(name, signature, (...args) => new PyIterator(body(...args), name));
}

/** A function of any number of iterables and one optional keyword. */
function variadic(
  name: string,
  keyword: string,
  body: (sources: readonly Value[], option?: Value) => Iterable<Value>,
): PyFunction {
  return new PyFunction(
    name,
    (sources, kwargs) => new PyIterator(body(sources, ...bindArguments(name, [`${keyword}?`], [], kwargs)), name),
  );
}

export function itertoolsModule(): Module {
  const functions = [
    iterator("count", ["start?", "step?"], count),
    iterator("cycle", ["iterable"], cycle),
    iterator("repeat", ["object", "times?"], repeat),
    iterator("accumulate", ["iterable", "func?", "initial?"], accumulate),
    iterator("compress", ["data", "selectors"], compress),
    iterator("islice", ["iterable", "start", "stop?", "step?"], islice),
    iterator("starmap", ["function", "iterable"], starmap),
    iterator("permutations", ["iterable", "r?"], permutations),
    iterator("combinations", ["iterable", "r"], (source, size) => combinations(source, size, 1)),
    iterator("combinations_with_replacement", ["iterable", "r"], (source, size) => combinations(source, size, 0)),
    variadic("product", "repeat", product),
    variadic("zip_longest", "fillvalue", zipLongest),
    withAttributes(new PyFunction("chain", (sources) => new PyIterator(chain(sources), "chain")), {
      from_iterable: iterator("from_iterable", ["iterable"], (sources) => chain(lazily(sources))),
    }),
    defineFunction("tee", ["iterable", "n?"], (source, times = 2) => {
      return new Tuple(copies(iterate(source), times).map((items) => new PyIterator(items, "tee")));
    }),
  ];
  return new Module("itertools", Object.fromEntries(functions.map((member) => [member.name, member])));
}

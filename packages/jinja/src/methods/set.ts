// The methods of sets.

import { fail } from "../error.ts";
import { iterate } from "../values/iteration.ts";
import type { Value } from "../values/object.ts";
import { PySet } from "../values/set.ts";
import { repr } from "../values/text.ts";
import { method, type PyMethod, type PyMethods } from "./method.ts";

type Combine = (left: PySet, right: PySet) => Value[];

const union: Combine = (left, right) => [...left.iterate(), ...right.iterate()];
const intersection: Combine = (left, right) => left.iterate().filter((item) => right.contains(item));
const difference: Combine = (left, right) => left.without(right);
const symmetricDifference: Combine = (left, right) => [...left.without(right), ...right.without(left)];

function setOf(value: Value): PySet {
  return new PySet(iterate(value));
}

function combineAll(combine: Combine, set: PySet, others: readonly Value[]): PySet {
  return others.reduce<PySet>((left, right) => new PySet(combine(left, setOf(right))), setOf(set));
}

function asNewSet(combine: Combine): PyMethod<PySet> {
  return (set, others) => combineAll(combine, set, others);
}

function inPlace(combine: Combine): PyMethod<PySet> {
  return (set, others) => set.replaceWith(combineAll(combine, set, others).iterate());
}

export const SET_METHODS: PyMethods<PySet> = {
  add: method(["element"], (set, item) => void set.add(item)),
  clear: method([], (set) => set.replaceWith([])),
  copy: method([], setOf),
  discard: method(["element"], (set, item) => void set.delete(item)),
  remove: method(["element"], (set, item) => (set.delete(item) ? null : fail(`${repr(item)} is not in the set`))),
  pop: method([], (set) => {
    const [first = fail("the set is empty")] = set.iterate();
    set.delete(first);
    return first;
  }),
  union: asNewSet(union),
  intersection: asNewSet(intersection),
  difference: asNewSet(difference),
  symmetric_difference: asNewSet(symmetricDifference),
  update: inPlace(union),
  intersection_update: inPlace(intersection),
  difference_update: inPlace(difference),
  symmetric_difference_update: inPlace(symmetricDifference),
  isdisjoint: method(["other"], (set, other) => intersection(set, setOf(other)).length === 0),
  issubset: method(["other"], (set, other) => set.without(setOf(other)).length === 0),
  issuperset: method(["other"], (set, other) => setOf(other).without(set).length === 0),
};

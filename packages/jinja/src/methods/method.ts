// Tables of built-in methods. Filters and tests are kept the same way, as methods of the value they are applied to.

import { type BoundArguments, bindArguments, own, PyFunction, type Signature } from "../values/function.ts";
import type { Kwargs, Value } from "../values/object.ts";

export type PyMethod<Self> = (self: Self, args: readonly Value[], kwargs: Kwargs, name: string) => Value;
export type PyMethods<Self> = Readonly<Record<string, PyMethod<Self>>>;

/** A method with a fixed signature. A body that returns nothing gives None. */
export function method<Self, const S extends Signature>(
  signature: S,
  body: (self: Self, ...args: BoundArguments<S>) => Value | undefined,
): PyMethod<Self> {
  return (self, args, kwargs, name) => body(self, ...bindArguments(name, signature, args, kwargs)) ?? null;
}

export function bindMethod<Self>(methods: PyMethods<Self>, self: Self, name: string): Value | undefined {
  const found = own(methods, name);
  return found && new PyFunction(name, (args, kwargs) => found(self, args, kwargs, name));
}

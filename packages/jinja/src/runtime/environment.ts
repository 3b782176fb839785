// What a host supplies to a render.

import type { Kwargs, Undefined, Value } from "../values/object.ts";

export type Filter = (value: Value, args: readonly Value[], kwargs: Kwargs) => Value;

/** Make one for each job (such as a node) and share it among that job's macros: limits are counted per environment. */
export interface JinjaEnvironment {
  /** Asked whenever a name is not a template's own variable, before the built-in globals. */
  lookup(name: string): Value | undefined;
  /** The class of missing values; `Undefined` unless given. */
  readonly undefinedType?: typeof Undefined;
  /** Added to the built-in filters, or replacing them. */
  readonly filters?: Readonly<Record<string, Filter>>;
  /** A number in [0, 1), for the `random` filter, which fails without it. */
  random?(): number;
}

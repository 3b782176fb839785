// The functions that every template has.

import { fail } from "../error.ts";
import { Dict, entriesFromArguments } from "../values/dict.ts";
import { defineFunction, PyFunction } from "../values/function.ts";
import { expectInt } from "../values/number.ts";
import { PyObject, type Value } from "../values/object.ts";
import { Range, Tuple } from "../values/sequences.ts";

/** The one object whose attributes `{% set %}` can assign, which is how a value gets out of a loop. */
export class JinjaNamespace extends PyObject {
  readonly typeName = "Namespace";
  readonly attributes: Dict;

  constructor(attributes: Dict) {
    super();
    this.attributes = attributes;
  }

  override getAttr(name: string): Value | undefined {
    return this.attributes.get(name);
  }

  override repr(): string {
    return `<Namespace ${this.attributes.repr()}>`;
  }
}

class Cycler extends PyObject {
  readonly typeName = "Cycler";
  private readonly items: readonly Value[];
  private position = 0;

  constructor(items: readonly Value[]) {
    super();
    this.items = items.length > 0 ? items : fail("cycler() needs at least one item");
  }

  private moveTo(position: number, result: Value): Value {
    this.position = position % this.items.length;
    return result;
  }

  override getAttr(name: string): Value | undefined {
    switch (name) {
      case "current":
        return this.items[this.position];
      case "items":
        return new Tuple(this.items);
      case "pos":
        return this.position;
      case "next":
        return defineFunction(name, [], () => this.moveTo(this.position + 1, this.items[this.position] as Value));
      case "reset":
        return defineFunction(name, [], () => this.moveTo(0, null));
      default:
        return undefined;
    }
  }
}

export const GLOBALS: Readonly<Record<string, Value>> = {
  range: defineFunction("range", ["start", "stop?", "step?"], (first, stop, step = 1) =>
    stop === undefined
      ? new Range(0, expectInt(first), 1)
      : new Range(expectInt(first), expectInt(stop), expectInt(step)),
  ),
  dict: new PyFunction("dict", (args, kwargs) => new Dict(entriesFromArguments(args, kwargs))),
  namespace: new PyFunction(
    "namespace",
    (args, kwargs) => new JinjaNamespace(new Dict(entriesFromArguments(args, kwargs))),
  ),
  cycler: new PyFunction("cycler", (items) => new Cycler(items)),
  joiner: defineFunction("joiner", ["sep?"], (separator = ", ") => {
    let calls = 0;
    return defineFunction("joiner", [], () => (calls++ > 0 ? separator : ""));
  }),
};

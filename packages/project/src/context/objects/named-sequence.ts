// agate's sequences, whose items are reached by position or by name: a row, a table's rows or columns, a column.
import { Dict, defineFunction, equals, getAttribute, getItem, PyObject, repr, Tuple, type Value } from "@whorl/jinja";

export class NamedSequence extends PyObject {
  readonly typeName: string;
  readonly items: readonly Value[];
  private readonly names: readonly Value[] | undefined;

  constructor(typeName: string, items: readonly Value[], names?: readonly Value[]) {
    super();
    this.typeName = typeName;
    this.items = items;
    this.names = names;
  }

  private pairs(): [Value, Value][] {
    return this.items.map((item, at) => [this.names?.[at] ?? at, item]);
  }

  override getItem(key: Value): Value | undefined {
    if (typeof key !== "string") return getItem(this.items as Value[], key);
    return this.items[this.names?.lastIndexOf(key) ?? -1];
  }

  override getAttr(name: string): Value | undefined {
    switch (name) {
      case "values":
        return defineFunction(name, [], () => new Tuple(this.items));
      case "keys":
        return defineFunction(name, [], () => (this.names ? new Tuple(this.names) : null));
      case "items":
        return defineFunction(name, [], () => new Tuple(this.pairs().map((pair) => new Tuple(pair))));
      case "dict":
        return defineFunction(name, [], () => new Dict(this.pairs()));
      case "get":
        return defineFunction(name, ["key", "default?"], (key, fallback = null) => {
          const item = this.getItem(key);
          return item === undefined ? fallback : item;
        });
      // As a tuple's.
      case "count":
      case "index":
        return getAttribute(new Tuple(this.items), name);
      default:
        return undefined;
    }
  }

  override iterate(): readonly Value[] {
    return this.items;
  }

  override length(): number {
    return this.items.length;
  }

  override equals(other: Value): boolean {
    const isSequence = Array.isArray(other) || other instanceof Tuple || other instanceof NamedSequence;
    return isSequence && equals([...this.items], Array.isArray(other) ? other : [...other.iterate()]);
  }

  override repr(): string {
    return `<agate.${this.typeName}: (${this.items.map(repr).join(", ")})>`;
  }
}

// A package's macros, or the whole context: a dictionary whose entries are made when they are asked for.
import { call, Dict, defineFunction, getAttribute, PyFunction, PyObject, str, type Value } from "@whorl/jinja";

interface Entries {
  find(name: string): Value | undefined;
  names(): Iterable<string>;
  /** Where templates may add entries. */
  define?(name: string, value: Value): void;
}

export class Namespace extends PyObject {
  /** Its name, so that an error says which package lacks a macro. */
  readonly typeName: string;
  private readonly source: Entries;

  constructor(name: string, source: Entries) {
    super();
    this.typeName = name;
    this.source = source;
  }

  override getAttr(name: string): Value | undefined {
    const { define } = this.source;
    if (name === "get") return defineFunction(name, ["key", "default?"], (key, fallback) => this.get(key, fallback));
    if (name === "keys") return defineFunction(name, [], () => this.iterate());
    if (name === "items" || name === "values" || name === "copy") return getAttribute(new Dict(this.entries()), name);
    if (define && name === "setdefault") {
      return defineFunction(name, ["key", "default?"], (key, fallback) => {
        const value = this.get(key, fallback);
        define(str(key), value);
        return value;
      });
    }
    if (!define || name !== "update") return undefined;
    return new PyFunction(name, (args, kwargs) => {
      const changes = new Dict();
      call(getAttribute(changes, name) ?? null, args, kwargs);
      for (const [key, value] of changes.entries()) define(str(key), value);
      return null;
    });
  }

  private get(key: Value, fallback: Value = null): Value {
    const found = this.getItem(key);
    return found === undefined ? fallback : found;
  }

  override getItem(key: Value): Value | undefined {
    return this.source.find(str(key));
  }

  override contains(key: Value): boolean {
    return this.getItem(key) !== undefined;
  }

  override iterate(): string[] {
    return [...new Set(this.source.names())];
  }

  override entries(): [Value, Value][] {
    return this.iterate().map((name) => [name, this.get(name)]);
  }

  override repr(): string {
    return `<namespace ${this.typeName}>`;
  }
}

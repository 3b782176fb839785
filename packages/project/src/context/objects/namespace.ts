// A package's macros, or the whole context: a dictionary whose entries are made when they are asked for.
import { defineFunction, PyObject, str, type Value } from "@whorl/jinja";

export class Namespace extends PyObject {
  readonly typeName = "dict";
  private readonly name: string;
  private readonly find: (name: string) => Value | undefined;

  constructor(name: string, find: (name: string) => Value | undefined) {
    super();
    this.name = name;
    this.find = find;
  }

  override getAttr(name: string): Value | undefined {
    if (name !== "get") return undefined;
    return defineFunction(name, ["key", "default?"], (key, fallback) => this.getItem(key) ?? fallback ?? null);
  }

  override getItem(key: Value): Value | undefined {
    return this.find(str(key));
  }

  override contains(key: Value): boolean {
    return this.getItem(key) !== undefined;
  }

  override repr(): string {
    return `<namespace ${this.name}>`;
  }
}

// `config`: at parse time it collects what a template sets, and at run time it gives what was resolved.
import { isObject, type JsonObject } from "@whorl/core";
import { defineFunction, type Kwargs, PyObject, repr, str, toJson, Undefined, type Value } from "@whorl/jinja";
import { KINDS } from "../../config/defaults.ts";
import { dashed } from "../../config/merge.ts";
import { entriesOf, fail, own, valueFrom } from "../data.ts";
import type { NodeContext } from "../node-context.ts";

export class ConfigValue extends PyObject {
  readonly typeName = "Config";
  private readonly context: NodeContext;

  constructor(context: NodeContext) {
    super();
    this.context = context;
  }

  override call(args: readonly Value[], kwargs: Kwargs): Value {
    if (args.length + Math.min(kwargs.size, 1) !== 1 && !this.context.mode.execute) {
      fail("config() takes either keyword arguments or one dictionary");
    }
    const entries = args.length > 0 ? entriesOf(args[0]) : [...kwargs];
    for (const [key, value] of entries)
      if (value instanceof Undefined && Object.hasOwn(KINDS[this.context.node.resource_type].defaults, dashed(key)))
        fail(`config() is given ${key}=${value.name}, which is undefined: text needs quotes`);
    const settings = Object.fromEntries(entries.map(([key, value]) => [dashed(key), toJson(value)]));
    if (Object.keys(settings).length < entries.length) fail("config() has a hook under both of its spellings");
    this.context.mode.configure(settings);
    return "";
  }

  /** As in dbt, nothing is known while parsing, and every key reads as empty text. */
  private read(name: string, inMeta: boolean, fallback: Value | undefined): Value {
    if (!this.context.mode.execute) return "";
    const holder = inMeta ? this.section("meta") : undefined;
    const value = holder ? own(holder, name) : this.context.config(dashed(name));
    if (value !== undefined) return valueFrom(value);
    if (fallback !== undefined) return fallback;
    return fail(`${this.context.node.name} does not set the required config ${repr(inMeta ? `meta.${name}` : name)}`);
  }

  private section(key: string): JsonObject {
    const value = this.context.mode.execute ? this.context.config(key) : undefined;
    return isObject(value) ? value : {};
  }

  override getAttr(name: string): Value | undefined {
    const inMeta = name.startsWith("meta_");
    switch (name) {
      case "get":
      case "meta_get":
        return defineFunction(name, ["name", "default?", "validator?"], (key, fallback = null) =>
          this.read(str(key), inMeta, fallback),
        );
      case "require":
      case "meta_require":
        return defineFunction(name, ["name", "validator?"], (key) => this.read(str(key), inMeta, undefined));
      case "set":
        return defineFunction(name, ["name", "value"], (key, value) => this.call([], new Map([[str(key), value]])));
      case "persist_relation_docs":
        return defineFunction(name, [], () => Boolean(this.section("persist_docs").relation));
      case "persist_column_docs":
        return defineFunction(name, [], () => Boolean(this.section("persist_docs").columns));
      case "model":
        return this.context.member("model");
      default:
        return undefined;
    }
  }
}

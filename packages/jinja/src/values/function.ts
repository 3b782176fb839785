// Callable values, and the binding of a call's arguments to a Python signature.

import { fail } from "../error.ts";
import { type Eventually, runTask, type Task } from "../eventually.ts";
import { type Kwargs, NO_KWARGS, PyObject, typeName, type Value } from "./object.ts";

export type FunctionResult = Eventually<Value> | Task<Value>;

/** Parameter names in order. A trailing `?` marks one as optional: it is then `undefined` when left out. */
export type Signature = readonly string[];
export type BoundArguments<S extends Signature> = {
  -readonly [I in keyof S]: S[I] extends `${string}?` ? Value | undefined : Value;
};

/** A host function. Its body may be plain, `async` or a generator (see `Task`). */
export class PyFunction extends PyObject {
  readonly typeName = "function";
  readonly name: string;
  private readonly body: (args: readonly Value[], kwargs: Kwargs) => FunctionResult;

  constructor(name: string, body: (args: readonly Value[], kwargs: Kwargs) => FunctionResult) {
    super();
    this.name = name;
    this.body = body;
  }

  override call(args: readonly Value[], kwargs: Kwargs): Eventually<Value> {
    const result = this.body(args, kwargs);
    return isTask(result) ? runTask(result) : result;
  }

  override repr(): string {
    return `<function ${this.name}>`;
  }
}

function isTask(result: FunctionResult): result is Task<Value> {
  return typeof result === "object" && result !== null && Symbol.iterator in result && "throw" in result;
}

/** A function with a fixed signature: `defineFunction("var", ["name", "default?"], (name, fallback) => …)`. */
export function defineFunction<const S extends Signature>(
  name: string,
  signature: S,
  body: (...args: BoundArguments<S>) => FunctionResult,
): PyFunction {
  return new PyFunction(name, (args, kwargs) => body(...bindArguments(name, signature, args, kwargs)));
}

/** One value for each parameter. Missing, surplus and repeated arguments fail as they do in Python. */
export function bindArguments<const S extends Signature>(
  name: string,
  signature: S,
  args: readonly Value[],
  kwargs: Kwargs,
): BoundArguments<S> {
  if (args.length > signature.length) {
    fail(`${name}() takes at most ${signature.length} argument(s), but ${args.length} were given`);
  }
  const bound: (Value | undefined)[] = signature.map((_, index) => args[index]);
  for (const [key, value] of kwargs) {
    const index = signature.findIndex((parameter) => parameter === key || parameter === `${key}?`);
    if (index < 0) fail(`${name}() got an unexpected keyword argument '${key}'`);
    if (index < args.length) fail(`${name}() got multiple values for argument '${key}'`);
    bound[index] = value;
  }
  const missing = signature.find((parameter, index) => bound[index] === undefined && !parameter.endsWith("?"));
  if (missing) fail(`${name}() is missing the required argument '${missing}'`);
  return bound as BoundArguments<S>;
}

/** Calls a macro, a `caller` or a function. */
export function call(callee: Value, args: readonly Value[] = [], kwargs: Kwargs = NO_KWARGS): Eventually<Value> {
  if (callee instanceof PyObject && callee.call) return callee.call(args, kwargs);
  return fail(`'${typeName(callee)}' object is not callable`);
}

/** Thrown by a host function to end the innermost macro with this value instead of its text. */
export class MacroReturn {
  readonly value: Value;

  constructor(value: Value) {
    this.value = value;
  }
}

/** A bag of attributes, such as a module. `members` gives `undefined` for a name that it lacks. */
export class Module extends PyObject {
  readonly typeName = "module";
  private readonly name: string;
  private readonly members: Readonly<Record<string, Value>> | ((name: string) => Value | undefined);

  constructor(name: string, members: Readonly<Record<string, Value>> | ((name: string) => Value | undefined)) {
    super();
    this.name = name;
    this.members = members;
  }

  override getAttr(name: string): Value | undefined {
    return typeof this.members === "function" ? this.members(name) : own(this.members, name);
  }

  override repr(): string {
    return `<module '${this.name}'>`;
  }
}

/** A function that has attributes too, as a class has its class methods. */
export function withAttributes(target: PyFunction, attributes: Readonly<Record<string, Value>>): PyFunction {
  target.getAttr = (name) => own(attributes, name);
  return target;
}

/** Reads a table by a template's name for the entry, without reaching the prototype. */
export function own<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

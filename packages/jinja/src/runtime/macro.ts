// Macros as values: a parsed macro joined to the environment that it runs in.

import { checkLimit, fail } from "../error.ts";
import { type Eventually, runTask, type Task, wait } from "../eventually.ts";
import type { MacroNode } from "../syntax/ast.ts";
import { Dict } from "../values/dict.ts";
import { MacroReturn } from "../values/function.ts";
import { type Kwargs, PyObject, Undefined, type Value } from "../values/object.ts";
import { Tuple } from "../values/sequences.ts";
import type { JinjaEnvironment } from "./environment.ts";
import { evaluate } from "./evaluate.ts";
import { execute } from "./execute.ts";
import { Frame, VariableScope } from "./frame.ts";
import { RenderOutput } from "./output.ts";

/** Costs one small object, so a macro that was parsed once can be bound for every job that calls it. */
export function bindMacro(node: MacroNode, environment: JinjaEnvironment): PyObject {
  return new JinjaMacro(node, environment);
}

export class JinjaMacro extends PyObject {
  readonly typeName = "Macro";
  private readonly node: MacroNode;
  private readonly environment: JinjaEnvironment;
  private readonly closure: VariableScope | undefined;

  constructor(node: MacroNode, environment: JinjaEnvironment, closure?: VariableScope) {
    super();
    this.node = node;
    this.environment = environment;
    this.closure = closure;
  }

  override call(args: readonly Value[], kwargs: Kwargs): Eventually<Value> {
    return runTask(this.run(this.bind(args, kwargs)));
  }

  /** Leaves out the parameters that were not given. */
  private bind(args: readonly Value[], kwargs: Kwargs): VariableScope {
    const { name, parameters, implicit } = this.node;
    const scope = new VariableScope(this.closure);
    const { variables } = scope;
    for (const [index, parameter] of parameters.entries()) {
      if (index < args.length) variables.set(parameter.name, args[index] as Value);
    }
    if (implicit.has("varargs")) variables.set("varargs", new Tuple(args.slice(parameters.length)));
    else if (args.length > parameters.length)
      fail(`macro '${name}' takes not more than ${parameters.length} argument(s)`);
    if (implicit.has("caller")) {
      const Missing = this.environment.undefinedType ?? Undefined;
      variables.set("caller", new Missing("caller", "the macro was not run by {% call %}"));
    }
    const surplus = implicit.has("kwargs") ? new Dict() : undefined;
    if (surplus) variables.set("kwargs", surplus);
    for (const [key, value] of kwargs) {
      const index = parameters.findIndex((parameter) => parameter.name === key);
      if (index >= args.length || (key === "caller" && implicit.has(key))) variables.set(key, value);
      else if (surplus) surplus.set(key, value);
      else if (index >= 0) fail(`macro '${name}' got multiple values for argument '${key}'`);
      else if (key === "caller") fail(`macro '${name}' was run by {% call %}, but does not use caller()`);
      else fail(`macro '${name}' takes no keyword argument '${key}'`);
    }
    return scope;
  }

  private *run(scope: VariableScope): Task<Value> {
    const { node } = this;
    const frame = new Frame(this.environment, node, scope);
    try {
      checkLimit("macro call depth", ++frame.usage.depth);
      // Recursion can run away without going deep.
      checkLimit("number of macro calls", ++frame.usage.calls);
      const omitted = node.parameters.filter(({ name }) => !scope.variables.has(name));
      for (const { name } of omitted) {
        scope.variables.set(name, new frame.undefinedType(name, `the parameter '${name}' was not given`));
      }
      for (const { name, fallback } of omitted) {
        if (fallback) scope.variables.set(name, yield* wait(evaluate(fallback, scope, frame)));
      }
      const output = new RenderOutput();
      yield* execute(node.body, new VariableScope(scope), frame, output);
      return output.text;
    } catch (thrown) {
      if (!(thrown instanceof MacroReturn)) throw frame.locate(thrown);
      if (node.tag === "call") throw thrown;
      return thrown.value;
    } finally {
      frame.usage.depth--;
    }
  }

  override getAttr(name: string): Value | undefined {
    if (name === "name") return this.node.name;
    return name === "arguments" ? new Tuple(this.node.parameters.map((parameter) => parameter.name)) : undefined;
  }

  override repr(): string {
    return `<Macro '${this.node.name}'>`;
  }
}

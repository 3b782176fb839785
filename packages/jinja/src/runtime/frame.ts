// The state of one running template or macro: its variables, its place, and what it has used of the limits.

import { checkLimit, TemplateError } from "../error.ts";
import { MacroReturn, own } from "../values/function.ts";
import { Undefined, type Value } from "../values/object.ts";
import type { JinjaEnvironment } from "./environment.ts";
import { GLOBALS } from "./globals.ts";

export class VariableScope {
  readonly variables = new Map<string, Value>();
  readonly parent: VariableScope | undefined;

  constructor(parent?: VariableScope) {
    this.parent = parent;
  }
}

interface Usage {
  depth: number;
  passes: number;
  calls: number;
}

/** Keyed weakly, so that nothing outlives its environment or passes from one to another. */
const USAGE = new WeakMap<JinjaEnvironment, Usage>();

export class Frame {
  readonly environment: JinjaEnvironment;
  readonly usage: Usage;
  readonly undefinedType: typeof Undefined;
  /** The macros that the template defines. They see each other, but not the template's variables. */
  readonly macros: VariableScope;
  /** The line being run, for errors. */
  line: number;
  private readonly file: string;
  private readonly macro: string | undefined;

  constructor(
    environment: JinjaEnvironment,
    place: { file: string; line: number; name?: string },
    macros: VariableScope,
  ) {
    this.environment = environment;
    this.undefinedType = environment.undefinedType ?? Undefined;
    this.macros = macros;
    this.file = place.file;
    this.line = place.line;
    this.macro = place.name;
    this.usage = USAGE.get(environment) ?? { depth: 0, passes: 0, calls: 0 };
    USAGE.set(environment, this.usage);
  }

  resolve(name: string, innermost: VariableScope): Value {
    for (let scope: VariableScope | undefined = innermost; scope; scope = scope.parent) {
      const value = scope.variables.get(name);
      if (value !== undefined) return value;
    }
    const supplied = this.environment.lookup(name);
    return supplied === undefined ? (own(GLOBALS, name) ?? new this.undefinedType(name)) : supplied;
  }

  countPass(): void {
    checkLimit("number of loop passes", ++this.usage.passes);
  }

  /** Adds this frame's place to an error that is leaving it. */
  locate(thrown: unknown): TemplateError {
    const error = asTemplateError(thrown);
    error.chain.push({ macro: this.macro, file: this.file, line: this.line });
    return error;
  }
}

function asTemplateError(thrown: unknown): TemplateError {
  if (thrown instanceof TemplateError) return thrown;
  if (thrown instanceof MacroReturn) return new TemplateError("return() was called outside a macro");
  if (thrown instanceof RangeError && thrown.message.includes("call stack")) {
    return new TemplateError("calls or values are nested too deeply, or a value contains itself", "limit");
  }
  return new TemplateError(thrown instanceof Error ? thrown.message : String(thrown), "host", thrown);
}

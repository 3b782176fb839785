// Renders a template to text, or to a value for settings that are not text.

import { fail } from "../error.ts";
import { type Eventually, runTask, type Task } from "../eventually.ts";
import type { Template } from "../syntax/ast.ts";
import { literalEval } from "../syntax/literal.ts";
import { walk } from "../syntax/walk.ts";
import { getAttribute, getItem } from "../values/access.ts";
import { compare } from "../values/compare.ts";
import { isFloat, isInt } from "../values/number.ts";
import { type Operator, PyObject, Undefined, type Value } from "../values/object.ts";
import { operate } from "../values/operators.ts";
import { expectString, repr, str } from "../values/text.ts";
import type { Filter, JinjaEnvironment } from "./environment.ts";
import { execute } from "./execute.ts";
import { Frame, VariableScope } from "./frame.ts";
import { MappedOutput, RenderOutput } from "./output.ts";

/** `lines`, if given, receives the template line of each output line. */
export function render(template: Template, environment: JinjaEnvironment, lines?: number[]): Eventually<string> {
  const output = lines ? new MappedOutput(lines, template.line) : new RenderOutput();
  return runTask(run(template, environment, output, () => output.text));
}

/**
 * Gives text too, unless the whole output is one value: that is kept as it is, or read as a literal if it went through
 * `as_bool`, `as_number` or `as_native`. As in Jinja, a template that names nothing has its constants folded to text.
 */
export function renderNative(template: Template, environment: JinjaEnvironment): Eventually<Value> {
  let isConstant = true;
  walk(template, (node) => {
    if (node.kind === "name") isConstant = false;
  });
  const output = new NativeOutput();
  const native: JinjaEnvironment = {
    lookup: (name) => environment.lookup(name),
    undefinedType: environment.undefinedType,
    random: environment.random?.bind(environment),
    filters: { ...NATIVE_FILTERS, ...environment.filters },
  };
  return runTask(run(template, native, output, () => output.value(isConstant)));
}

function* run<T>(template: Template, environment: JinjaEnvironment, output: RenderOutput, result: () => T): Task<T> {
  const frame = new Frame(environment, template, new VariableScope());
  try {
    yield* execute(template.body, new VariableScope(frame.macros), frame, output);
    return result();
  } catch (thrown) {
    throw frame.locate(thrown);
  }
}

/** Text that is to be read as a literal if it turns out to be the whole output. Anywhere else it is plain text. */
class Marked extends PyObject {
  readonly typeName = "str";
  private readonly text: string;
  private readonly wanted: "bool" | "number" | "native";

  constructor(value: Value, wanted: Marked["wanted"]) {
    super();
    this.text = str(value);
    this.wanted = wanted;
  }

  convert(): Value {
    const literal = literalEval(this.text);
    const value = literal === undefined ? this.text : literal;
    const kind = typeof value === "boolean" ? "bool" : isInt(value) || isFloat(value) ? "number" : "native";
    if (this.wanted === "native" || this.wanted === kind) return value;
    return fail(
      `as_${this.wanted} cannot convert ${this.repr()}${this.wanted === "bool" ? "; use True or False" : ""}`,
    );
  }

  override length(): number {
    return this.text.length;
  }

  override getAttr(name: string): Value | undefined {
    return getAttribute(this.text, name);
  }

  override getItem(key: Value): Value | undefined {
    return getItem(this.text, key);
  }

  override iterate(): readonly Value[] {
    return [...this.text];
  }

  override contains(item: Value): boolean {
    return this.text.includes(expectString(unmarked(item)));
  }

  override compare(other: Value): number {
    return compare(this.text, unmarked(other));
  }

  override operate(operator: Operator, other: Value, reflected: boolean): Value {
    return reflected ? operate(operator, other, this.text) : operate(operator, this.text, unmarked(other));
  }

  override equals(other: Value): boolean {
    return unmarked(other) === this.text;
  }

  override str(): string {
    return this.text;
  }

  override repr(): string {
    return repr(this.text);
  }
}

function unmarked(value: Value): Value {
  return value instanceof Marked ? value.str() : value;
}

const NATIVE_FILTERS: Readonly<Record<string, Filter>> = {
  as_bool: (value) => new Marked(value, "bool"),
  as_number: (value) => new Marked(value, "number"),
  as_native: (value) => new Marked(value, "native"),
  as_text: (value) => str(value),
};

class NativeOutput extends RenderOutput {
  private readonly written: Value[] = [];

  override write(value: Value, line: number, verbatim: boolean): void {
    super.write(value, line, verbatim);
    if (this.written.length < 2) this.written.push(value);
  }

  value(isConstant: boolean): Value {
    const [only] = this.written;
    if (only === undefined || this.written.length > 1) return this.text;
    if (only instanceof Marked) return only.convert();
    return isConstant || only instanceof Undefined ? this.text : only;
  }
}

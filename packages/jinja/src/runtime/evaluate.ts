// Evaluates expressions. Only a call can make one wait, so they return `Eventually` and need no generator each.

import { fail } from "../error.ts";
import { andThen, type Eventually, mapInTurn } from "../eventually.ts";
import { applyFilter, applyTest } from "../filters/apply.ts";
import type { Arguments, CallNode, Expression, FilterCall } from "../syntax/ast.ts";
import { getAttribute, getItem, orUndefined } from "../values/access.ts";
import { COMPARISONS, truthy } from "../values/compare.ts";
import { Dict, entriesOf } from "../values/dict.ts";
import { call } from "../values/function.ts";
import { iterate } from "../values/iteration.ts";
import { type Kwargs, NO_KWARGS, typeName, Undefined, type Value } from "../values/object.ts";
import { applySign, operate } from "../values/operators.ts";
import { slice, Tuple } from "../values/sequences.ts";
import { expectString, joinText, str } from "../values/text.ts";
import type { Frame, VariableScope } from "./frame.ts";

export function evaluate(node: Expression, scope: VariableScope, frame: Frame): Eventually<Value> {
  switch (node.kind) {
    case "literal":
      return node.value;
    case "name":
      frame.line = node.line;
      return frame.resolve(node.name, scope);
    case "attribute":
      return andThen(evaluate(node.object, scope, frame), (object) => {
        frame.line = node.line;
        return orUndefined(getAttribute(object, node.name), object, node.name, frame.undefinedType);
      });
    case "call":
      return evaluateCall(node, scope, frame);
    case "filter":
      return andThen(evaluate(node.operand, scope, frame), (value) => evaluateFilter(node, value, scope, frame));
    case "test":
      return andThen(evaluate(node.operand, scope, frame), (value) =>
        withArguments(node, scope, frame, (args, kwargs) =>
          applyTest(node.name, value, args, kwargs, frame.environment),
        ),
      );
    case "logical":
      return andThen(evaluate(node.left, scope, frame), (left) =>
        truthy(left) === (node.operator === "and") ? evaluate(node.right, scope, frame) : left,
      );
    case "conditional":
      return andThen(evaluate(node.test, scope, frame), (test) => {
        const branch = truthy(test) ? node.whenTrue : node.whenFalse;
        return branch
          ? evaluate(branch, scope, frame)
          : new Undefined("if", "an inline 'if' was false and has no 'else'");
      });
    case "compare":
      return andThen(evaluate(node.first, scope, frame), (first) => compareFrom(node, 0, first, scope, frame));
    default:
      return andThen(evaluateAll(operandsOf(node), scope, frame), (values) => {
        frame.line = node.line;
        return combine(node, values, frame);
      });
  }
}

function evaluateAll(nodes: readonly Expression[], scope: VariableScope, frame: Frame): Eventually<Value[]> {
  return mapInTurn(nodes, (node) => evaluate(node, scope, frame));
}

/** An expression that evaluates all of its operands and then combines them. */
type Strict = Expression & { kind: "list" | "tuple" | "dict" | "concat" | "item" | "slice" | "unary" | "binary" };

function operandsOf(node: Strict): readonly Expression[] {
  switch (node.kind) {
    case "item":
      return [node.object, node.key];
    case "slice":
      return [node.object, node.start, node.stop, node.step];
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    default:
      return node.items;
  }
}

function combine(node: Strict, values: Value[], frame: Frame): Value {
  const [first = null, second = null, third = null, fourth = null] = values;
  switch (node.kind) {
    case "list":
      return values;
    case "tuple":
      return new Tuple(values);
    case "dict": {
      const dict = new Dict();
      for (let at = 0; at < values.length; at += 2) dict.set(values[at] as Value, values[at + 1] as Value);
      return dict;
    }
    case "concat":
      return joinText(values, "", str);
    case "item":
      return orUndefined(getItem(first, second), first, second, frame.undefinedType);
    case "slice":
      return slice(first, second, third, fourth);
    case "unary":
      return node.operator === "not" ? !truthy(first) : applySign(node.operator, first);
    case "binary":
      return operate(node.operator, first, second);
  }
}

function compareFrom(
  node: Expression & { kind: "compare" },
  index: number,
  left: Value,
  scope: VariableScope,
  frame: Frame,
): Eventually<Value> {
  const link = node.rest[index];
  if (!link) return true;
  return andThen(evaluate(link.operand, scope, frame), (right) => {
    frame.line = node.line;
    return COMPARISONS[link.operator](left, right) && compareFrom(node, index + 1, right, scope, frame);
  });
}

export function evaluateFilter(node: FilterCall, value: Value, scope: VariableScope, frame: Frame): Eventually<Value> {
  return withArguments(node, scope, frame, (args, kwargs) =>
    applyFilter(node.name, value, args, kwargs, frame.environment),
  );
}

/** `caller` is the body of a `{% call %}` block. */
export function evaluateCall(node: CallNode, scope: VariableScope, frame: Frame, caller?: Value): Eventually<Value> {
  const callee = evaluate(node.callee, scope, frame);
  if (callee instanceof Promise) {
    return callee.then((value) => {
      return evaluateCall({ ...node, callee: { kind: "literal", line: node.line, value } }, scope, frame, caller);
    });
  }
  return withArguments(node, scope, frame, (args, kwargs) =>
    call(callee, args, caller ? new Map(kwargs).set("caller", caller) : kwargs),
  );
}

/** Avoids `andThen`, as `evaluateCall` does: each frame here is on the stack once for every level of a recursive macro. */
function withArguments(
  node: Arguments & { readonly line: number },
  scope: VariableScope,
  frame: Frame,
  use: (args: readonly Value[], kwargs: Kwargs) => Eventually<Value>,
): Eventually<Value> {
  const { args, kwargs, spreadArgs, spreadKwargs } = node;
  const onlyPositional = kwargs.length === 0 && !spreadArgs && !spreadKwargs;
  const operands = onlyPositional
    ? args
    : [...args, ...kwargs.map(({ value }) => value), spreadArgs, spreadKwargs].filter((operand) => !!operand);
  const finish = (values: Value[]): Eventually<Value> => {
    frame.line = node.line;
    if (onlyPositional) return use(values, NO_KWARGS);
    const named = new Map(kwargs.map(({ name }, index) => [name, values[args.length + index] as Value]));
    if (spreadKwargs) spreadInto(named, values.pop() as Value);
    return use(values.slice(0, args.length).concat(spreadArgs ? iterate(values.pop() as Value) : []), named);
  };
  const values = evaluateAll(operands, scope, frame);
  return values instanceof Promise ? values.then(finish) : finish(values);
}

function spreadInto(named: Map<string, Value>, mapping: Value): void {
  // Fails, unless undefined values are of the kind that allows any use.
  if (mapping instanceof Undefined && mapping.getAttr("keys")) return;
  for (const [key, value] of entriesOf(mapping) ?? fail(`'**' needs a mapping, not '${typeName(mapping)}'`)) {
    const name = expectString(key);
    if (named.has(name)) fail(`got multiple values for keyword argument '${name}'`);
    named.set(name, value);
  }
}

// Runs statements, as generators that pause only while a host function's promise is pending.

import { fail } from "../error.ts";
import { type Task, wait } from "../eventually.ts";
import type { AssignmentTarget, Body, Statement } from "../syntax/ast.ts";
import { truthy } from "../values/compare.ts";
import { unpack } from "../values/iteration.ts";
import type { Value } from "../values/object.ts";
import { evaluate, evaluateCall, evaluateFilter } from "./evaluate.ts";
import { type Frame, VariableScope } from "./frame.ts";
import { JinjaNamespace } from "./globals.ts";
import { runLoop } from "./loop.ts";
import { JinjaMacro } from "./macro.ts";
import { RenderOutput } from "./output.ts";

/** How a body was left, if not by its end. */
export type Jump = "break" | "continue" | undefined;

export function* execute(body: Body, scope: VariableScope, frame: Frame, output: RenderOutput): Task<Jump> {
  for (const node of body) {
    frame.line = node.line;
    if (node.kind === "text") output.write(node.text, node.line, true);
    else if (node.kind === "output" || node.kind === "set" || node.kind === "do") {
      const result = evaluate(node.value, scope, frame);
      const value = result instanceof Promise ? yield* wait(result) : result;
      if (node.kind === "set") assign(node.target, value, scope, frame);
      else if (node.kind === "output") output.write(value, node.line, false);
    } else {
      const jump = yield* executeBlock(node, scope, frame, output);
      if (jump) return jump;
    }
  }
  return undefined;
}

function* executeBlock(node: Statement, scope: VariableScope, frame: Frame, output: RenderOutput): Task<Jump> {
  switch (node.kind) {
    case "if":
      for (const { test, body } of node.branches) {
        const result = evaluate(test, scope, frame);
        if (truthy(result instanceof Promise ? yield* wait(result) : result))
          return yield* execute(body, scope, frame, output);
      }
      return node.otherwise.length > 0 ? yield* execute(node.otherwise, scope, frame, output) : undefined;
    case "for":
      return yield* runLoop({ node, scope, frame }, yield* wait(evaluate(node.iterable, scope, frame)), output);
    case "with": {
      const inner = new VariableScope(scope);
      for (const { target, value } of node.bindings) {
        assign(target, yield* wait(evaluate(value, scope, frame)), inner, frame);
      }
      return yield* execute(node.body, inner, frame, output);
    }
    case "capture":
      return yield* capture(node, scope, frame, output);
    case "macro":
      frame.macros.variables.set(node.name, new JinjaMacro(node, frame.environment, frame.macros));
      scope.variables.delete(node.name);
      break;
    case "callBlock": {
      const caller = new JinjaMacro(node.caller, frame.environment, scope);
      output.write(yield* wait(evaluateCall(node.call, scope, frame, caller)), node.line, false);
      break;
    }
    case "break":
    case "continue":
      return node.kind;
  }
  return undefined;
}

function* capture(
  node: Statement & { kind: "capture" },
  scope: VariableScope,
  frame: Frame,
  output: RenderOutput,
): Task<Jump> {
  const captured = new RenderOutput();
  const jump = yield* execute(node.body, new VariableScope(scope), frame, captured);
  if (jump) return jump;
  let value: Value = captured.text;
  for (const filter of node.filters) value = yield* wait<Value>(evaluateFilter(filter, value, scope, frame));
  if (node.target) assign(node.target, value, scope, frame);
  else output.write(value, node.line, false);
  return undefined;
}

export function assign(target: AssignmentTarget, value: Value, scope: VariableScope, frame: Frame): void {
  if (typeof target === "string") scope.variables.set(target, value);
  else if ("namespace" in target) {
    const owner = frame.resolve(target.namespace, scope);
    if (!(owner instanceof JinjaNamespace))
      fail(`cannot set an attribute of '${target.namespace}', which is not a namespace()`);
    owner.attributes.set(target.attribute, value);
  } else {
    const items = unpack(value, target.length);
    for (const [index, part] of target.entries()) assign(part, items[index] as Value, scope, frame);
  }
}

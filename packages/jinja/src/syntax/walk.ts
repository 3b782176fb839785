// Visits the nodes of a tree in source order.

import type { Arguments, TemplateNode } from "./ast.ts";

/** Calls `visit` on a node and then on its descendants, unless `visit` returns `false`. */
export function walk(node: TemplateNode, visit: (node: TemplateNode) => unknown): void {
  if (visit(node) === false) return;
  for (const child of childrenOf(node)) if (child) walk(child, visit);
}

function argumentsOf(call: Arguments): (TemplateNode | undefined)[] {
  return [...call.args, ...call.kwargs.map(({ value }) => value), call.spreadArgs, call.spreadKwargs];
}

function childrenOf(node: TemplateNode): readonly (TemplateNode | undefined)[] {
  switch (node.kind) {
    case "literal":
    case "name":
    case "text":
    case "break":
    case "continue":
      return [];
    case "template":
      return node.body;
    case "list":
    case "tuple":
    case "dict":
    case "concat":
      return node.items;
    case "attribute":
      return [node.object];
    case "item":
      return [node.object, node.key];
    case "slice":
      return [node.object, node.start, node.stop, node.step];
    case "call":
      return [node.callee, ...argumentsOf(node)];
    case "filter":
    case "test":
      return [node.operand, ...argumentsOf(node)];
    case "unary":
      return [node.operand];
    case "binary":
    case "logical":
      return [node.left, node.right];
    case "compare":
      return [node.first, ...node.rest.map(({ operand }) => operand)];
    case "conditional":
      return [node.whenTrue, node.test, node.whenFalse];
    case "output":
    case "do":
    case "set":
      return [node.value];
    case "if":
      return [...node.branches.flatMap(({ test, body }) => [test, ...body]), ...node.otherwise];
    case "for":
      return [node.iterable, node.filter, ...node.body, ...node.otherwise];
    case "capture":
      return [...node.filters.flatMap(argumentsOf), ...node.body];
    case "with":
      return [...node.bindings.map(({ value }) => value), ...node.body];
    case "macro":
      return [...node.parameters.map(({ fallback }) => fallback), ...node.body];
    case "callBlock":
      return [node.call, node.caller];
  }
}

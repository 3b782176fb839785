// The Jinja template language with Python's values.

export { type CallSite, TemplateError } from "./error.ts";
export { andThen, attempt, type Eventually, expectSync, mapInTurn, runTask, type Task, wait } from "./eventually.ts";
export * from "./pending.ts";
export type { Environment, Filter } from "./runtime/environment.ts";
export type {
  BlockTag,
  CallNode,
  Expression,
  MacroNode,
  Node,
  ParseOptions,
  Statement,
  Template,
} from "./syntax/ast.ts";
export { walk } from "./syntax/walk.ts";
export {
  bindArguments,
  call,
  defineFunction,
  type FunctionResult,
  MacroReturn,
  Module,
  PyFunction,
} from "./values/function.ts";
export {
  ChainableUndefined,
  type Kwargs,
  NO_KWARGS,
  type Operator,
  PyObject,
  typeName,
  Undefined,
  type Value,
} from "./values/object.ts";

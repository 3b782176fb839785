// The Jinja template language with Python's values.

export { type CallSite, TemplateError } from "./error.ts";
export { andThen, attempt, type Eventually, expectSync, mapInTurn, runTask, wait } from "./eventually.ts";
export { parseTemporal } from "./modules/datetime/iso.ts";
export { utcDateTime } from "./modules/datetime/module.ts";
export { createModules } from "./modules/index.ts";
export type { JinjaEnvironment } from "./runtime/environment.ts";
export { bindMacro } from "./runtime/macro.ts";
export { render, renderNative } from "./runtime/render.ts";
export type {
  BlockTag,
  CallNode,
  Expression,
  MacroNode,
  Template,
  TemplateNode,
} from "./syntax/ast.ts";
export { type Block, scanBlocks } from "./syntax/blocks.ts";
export { literalEval } from "./syntax/literal.ts";
export { parse } from "./syntax/parser.ts";
export { walk } from "./syntax/walk.ts";
export { getAttribute, getItem } from "./values/access.ts";
export { compare, equals, truthy } from "./values/compare.ts";
export { Decimal } from "./values/decimal.ts";
export { Dict } from "./values/dict.ts";
export {
  bindArguments,
  call,
  defineFunction,
  MacroReturn,
  Module,
  PyFunction,
} from "./values/function.ts";
export { isIterable, iterate, PyIterator } from "./values/iteration.ts";
export { dumpJson, fromJson, loadJson, type MutableJson, toJson } from "./values/json.ts";
export { float, int, numberOf } from "./values/number.ts";
export {
  ChainableUndefined,
  type Kwargs,
  NO_KWARGS,
  PyObject,
  typeName,
  Undefined,
  type Value,
} from "./values/object.ts";
export { Tuple } from "./values/sequences.ts";
export { PySet } from "./values/set.ts";
export { repr, str } from "./values/text.ts";

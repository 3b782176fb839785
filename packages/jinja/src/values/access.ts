// `x.name` and `x[key]`. This is the sandbox: no JavaScript property is ever read by a template's name for it.

import { DICT_METHODS } from "../methods/dict.ts";
import { LIST_METHODS, SEQUENCE_METHODS } from "../methods/list.ts";
import { bindMethod } from "../methods/method.ts";
import { FLOAT_METHODS, INT_METHODS } from "../methods/number.ts";
import { SET_METHODS } from "../methods/set.ts";
import { STRING_METHODS } from "../methods/string.ts";
import { Dict } from "./dict.ts";
import { isFloat, isInt, numberOf } from "./number.ts";
import { PyObject, typeName, Undefined, type Value } from "./object.ts";
import { itemAt, Sequence } from "./sequences.ts";
import { PySet } from "./set.ts";
import { codePoints, repr, str } from "./text.ts";

/** Python's `getattr`, which does not fall back on items. */
export function attributeOf(value: Value, name: string): Value | undefined {
  if (typeof value === "string") return bindMethod(STRING_METHODS, value, name);
  if (Array.isArray(value)) return bindMethod(LIST_METHODS, value, name);
  if (isInt(value)) return bindMethod(INT_METHODS, BigInt(value), name);
  if (isFloat(value)) return bindMethod(FLOAT_METHODS, numberOf(value) as number, name);
  if (!(value instanceof PyObject)) return undefined;
  const attribute = value.getAttr?.(name);
  if (attribute !== undefined) return attribute;
  if (value instanceof Dict) return bindMethod(DICT_METHODS, value, name);
  if (value instanceof Sequence) return bindMethod(SEQUENCE_METHODS, value.items, name);
  return value instanceof PySet ? bindMethod(SET_METHODS, value, name) : undefined;
}

function itemOf(value: Value, key: Value): Value | undefined {
  if (value instanceof PyObject) return value.getItem?.(key);
  if (typeof value === "string") return itemAt(codePoints(value), key);
  return Array.isArray(value) ? itemAt(value, key) : undefined;
}

/** `x.name`: the attribute, or else the item. */
export function getAttribute(value: Value, name: string): Value | undefined {
  const attribute = attributeOf(value, name);
  return attribute === undefined ? itemOf(value, name) : attribute;
}

/** `x[key]`: the item, or else the attribute. */
export function getItem(value: Value, key: Value): Value | undefined {
  const item = itemOf(value, key);
  return item === undefined && typeof key === "string" ? attributeOf(value, key) : item;
}

/** `found`, or an undefined value that can say what `owner` lacks. */
export function orUndefined(found: Value | undefined, owner: Value, key: Value, type = Undefined): Value {
  if (found !== undefined) return found;
  const subject = owner === null ? "None" : `${typeName(owner)} object`;
  return new type(str(key), `'${subject}' has no ${typeof key === "string" ? "attribute" : "element"} ${repr(key)}`);
}

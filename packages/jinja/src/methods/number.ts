// The methods of ints and floats.

import { abs, bitLength } from "../values/number.ts";
import { method, type PyMethods } from "./method.ts";

export const INT_METHODS: PyMethods<bigint> = {
  bit_count: method([], (value) => abs(value).toString(2).replaceAll("0", "").length),
  bit_length: method([], (value) => bitLength(value)),
  is_integer: method([], () => true),
};

export const FLOAT_METHODS: PyMethods<number> = {
  is_integer: method([], (value) => Number.isInteger(value)),
};

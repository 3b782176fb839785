// The methods of dicts.

import { fail } from "../error.ts";
import { Dict, DictView, entriesFromArguments } from "../values/dict.ts";
import { iterate } from "../values/iteration.ts";
import { Tuple } from "../values/sequences.ts";
import { repr } from "../values/text.ts";
import { method, type PyMethods } from "./method.ts";

export const DICT_METHODS: PyMethods<Dict> = {
  clear: method([], (dict) => {
    for (const key of dict.keys()) dict.delete(key);
    return null;
  }),
  copy: method([], (dict) => new Dict(dict.entries())),
  fromkeys: method(
    ["iterable", "value?"],
    (_, keys, value = null) => new Dict(iterate(keys).map((key) => [key, value])),
  ),
  get: method(["key", "default?"], (dict, key, fallback) => {
    const value = dict.get(key);
    return value === undefined ? fallback : value;
  }),
  items: method([], (dict) => new DictView(dict, "items")),
  keys: method([], (dict) => new DictView(dict, "keys")),
  values: method([], (dict) => new DictView(dict, "values")),
  pop: method(["key", "default?"], (dict, key, fallback) => {
    const value = dict.get(key);
    if (dict.delete(key)) return value;
    return fallback === undefined ? fail(`the dict has no key ${repr(key)}`) : fallback;
  }),
  popitem: method([], (dict) => {
    const last = dict.entries().at(-1) ?? fail("the dict is empty");
    dict.delete(last[0]);
    return new Tuple(last);
  }),
  setdefault: method(["key", "default?"], (dict, key, fallback = null) => {
    if (!dict.has(key)) dict.set(key, fallback);
    return dict.get(key);
  }),
  update: (dict, args, kwargs) => {
    for (const [key, value] of entriesFromArguments(args, kwargs)) dict.set(key, value);
    return null;
  },
};

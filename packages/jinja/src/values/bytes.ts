// What `text.encode()` gives: enough of Python's bytes to measure, index and decode.

import { fail } from "../error.ts";
import { defineFunction } from "./function.ts";
import type { Value } from "./object.ts";
import { Sequence } from "./sequences.ts";
import { escapeCodePoint, expectString, repr } from "./text.ts";

/** The characters that each encoding cannot hold. */
const ENCODINGS = { utf8: /\p{Surrogate}/gu, ascii: /\P{ASCII}/gu, latin1: /[\u{100}-\u{10ffff}]/gu };

function encodingOf(name: Value = "utf8"): keyof typeof ENCODINGS {
  const plain = expectString(name).toLowerCase().replace(/[-_]/g, "");
  return Object.hasOwn(ENCODINGS, plain) ? (plain as keyof typeof ENCODINGS) : fail(`unknown encoding ${repr(name)}`);
}

export class Bytes extends Sequence {
  readonly typeName = "bytes";

  static encode(text: string, name?: Value, errors?: Value): Bytes {
    const encoding = encodingOf(name);
    const encodable = text.replace(ENCODINGS[encoding], (char) => {
      if (errors === "ignore") return "";
      return errors === "replace" ? "?" : fail(`${repr(char)} cannot be encoded as ${encoding}`);
    });
    return new Bytes([...Buffer.from(encodable, encoding)]);
  }

  private toText(encoding: BufferEncoding): string {
    return Buffer.from(this.items as number[]).toString(encoding);
  }

  override getAttr(name: string): Value | undefined {
    if (name === "hex") return defineFunction(name, [], () => this.toText("hex"));
    if (name !== "decode") return undefined;
    return defineFunction(name, ["encoding?", "errors?"], (encoding) => this.toText(encodingOf(encoding)));
  }

  override repr(): string {
    return `b${repr(this.toText("latin1")).replace(/\P{ASCII}/gu, escapeCodePoint)}`;
  }
}

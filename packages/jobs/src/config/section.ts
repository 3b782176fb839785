// A mapping in jobs.yml or env.yml, read key by key. Every fault names its line.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  didYouMean,
  isObject,
  type Json,
  type JsonObject,
  type Place,
  parseYaml,
  WhorlError,
  type YamlDocument,
} from "@whorl/core";
import { withPlace } from "./values.ts";

/** Text from a file, with where it was found. */
export interface TextWithPlace {
  readonly value: string;
  readonly place?: Place;
}

/** Scalars stay as they were typed, so `1.10` and `007` keep their zeros, and the key `on` is no boolean. */
export function readSection(dir: string, file: string): YamlSection {
  const document = parseYaml(readFileSync(join(dir, file), "utf8"), file, { verbatim: true });
  return new YamlSection(document.value ?? {}, "The file", document, { file, line: 1 });
}

export class YamlSection {
  readonly place: Place;
  private readonly fields: JsonObject;
  private readonly document: YamlDocument;

  constructor(value: Json, what: string, document: YamlDocument, place: Place) {
    if (!isObject(value)) throw new WhorlError("INVALID_SETTING", `${what} must be a mapping of keys.`, { place });
    this.fields = value;
    this.document = document;
    this.place = place;
  }

  keys(): string[] {
    return Object.keys(this.fields);
  }

  placeOf(key: string): Place {
    return { file: this.place.file, line: this.document.lineOf(this.fields, key) ?? this.place.line };
  }

  fail(key: string, message: string, hint?: string): never {
    throw new WhorlError("INVALID_SETTING", message, { place: this.placeOf(key), hint });
  }

  /** Refuses any other key. */
  allowing(known: readonly string[]): this {
    const stray = this.keys().find((key) => !known.includes(key));
    if (stray === undefined) return this;
    return this.fail(stray, `'${stray}' is not a key here.`, didYouMean(stray, known) ?? `Use ${known.join(", ")}.`);
  }

  has(key: string): boolean {
    return (this.fields[key] ?? null) !== null;
  }

  isMapping(key: string): boolean {
    return isObject(this.fields[key]);
  }

  written(key: string): TextWithPlace | undefined {
    const value = this.fields[key] ?? undefined;
    if (typeof value === "object") this.fail(key, `'${key}' must be text.`);
    return value === undefined ? undefined : { value: String(value), place: this.placeOf(key) };
  }

  required(key: string): TextWithPlace {
    const written = this.written(key);
    return written?.value ? written : this.fail(key, `'${key}' is missing.`);
  }

  /** The key's text as `read` gives it back; what `read` refuses gets the key's line. */
  read<T>(key: string, read: (text: string) => T): T | undefined {
    const written = this.written(key);
    return written && readTextWithPlace(written, read);
  }

  flag(key: string): boolean | undefined {
    return this.read(key, (text) => {
      if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
      return this.fail(key, `'${key}' must be true or false, not '${text}'.`);
    });
  }

  /** One text stands for a list of one. */
  texts(key: string): TextWithPlace[] {
    return this.items(key).map(({ value, place }) => {
      if (typeof value === "string") return { value, place };
      const hint = isObject(value) ? "Put quotes around an item that has a colon and a space in it." : undefined;
      throw new WhorlError("INVALID_SETTING", `Each item of '${key}' must be text.`, { place, hint });
    });
  }

  /** Empty when the key is absent. */
  section(key: string): YamlSection {
    return new YamlSection(this.fields[key] ?? {}, `'${key}'`, this.document, this.placeOf(key));
  }

  /** With `shorthand`, an item that is text stands for a mapping with only that key. */
  sections(key: string, shorthand?: string): YamlSection[] {
    if (this.isMapping(key)) this.fail(key, `'${key}' must be a list.`, "Start each item with '- '.");
    return this.items(key).map(({ value, place }) => {
      const fields = shorthand && typeof value === "string" ? { [shorthand]: value } : value;
      return new YamlSection(fields, `Each item of '${key}'`, this.document, place);
    });
  }

  private items(key: string): { readonly value: Json; readonly place: Place }[] {
    const list = this.fields[key] ?? [];
    const place = this.placeOf(key);
    if (!Array.isArray(list)) return [{ value: list, place }];
    return list.map((value: Json, at) => ({
      value,
      place: { ...place, line: this.document.lineOf(list, at) ?? place.line },
    }));
  }
}

export function readTextWithPlace<T>({ value, place }: TextWithPlace, read: (text: string) => T): T {
  try {
    return read(value);
  } catch (error) {
    throw place ? withPlace(error, place) : error;
  }
}

// A YAML mapping with typed access to its keys, where a value of the wrong kind is an error that names its line.
import {
  didYouMean,
  isExactScalar,
  isObject,
  type Json,
  type JsonObject,
  type Place,
  parseYaml,
  plainYaml,
  throwAll,
  WhorlError,
  type YamlDocument,
} from "@whorl/core";

export type KeyPath = readonly (string | number)[];

export interface ValueRenderer {
  /** `key` is that of the nearest mapping. */
  value(text: string, place: Place, key: string): Json;
}

export function isMapping(value: unknown): value is JsonObject {
  return isObject(value) && !isExactScalar(value);
}

/** A value as a message names it. */
export function shown(value: Json | undefined): string {
  if (Array.isArray(value)) return "a list";
  return isMapping(value) ? "a mapping" : JSON.stringify(plainYaml(value ?? null));
}

/** The kind of a value that stands where a mapping or a list should. Lines that lack a space after a colon read as one text, which may hold a password. */
export function kindShown(value: Json | undefined): string {
  if (typeof value === "string") return "text";
  return typeof value === "number" || isExactScalar(value) ? "a single value" : shown(value);
}

export function readMapping(text: string, file: string): Entry {
  const document = parseYaml(text, file, { exact: true });
  const value = document.value ?? {};
  const place = { file, line: 1 };
  if (isMapping(value)) return new Entry(value, value, document, place);
  throw new WhorlError("BAD_PROPERTY", `This file must hold a mapping of keys, not ${kindShown(value)}`, { place });
}

function mayChange(value: Json | undefined): boolean {
  if (typeof value === "string") return value.includes("{");
  return typeof value === "object" && value !== null && (isExactScalar(value) || Object.values(value).some(mayChange));
}

/** A key whose value is null counts as absent, except to `has`. */
export class Entry {
  /** It may hold exact scalars. */
  readonly value: JsonObject;
  /** The same before its Jinja was rendered, which is what the document knows the lines of. */
  readonly written: JsonObject;
  readonly place: Place;
  readonly document: YamlDocument;

  constructor(value: JsonObject, written: Json | undefined, document: YamlDocument, place: Place) {
    this.value = value;
    this.written = isMapping(written) ? written : value;
    this.document = document;
    this.place = place;
  }

  /** The line of a key, or of an item in that key's list. */
  placeOf(key: string, index?: number): Place {
    const item = index === undefined ? undefined : this.document.lineOf(this.written[key], index);
    return { file: this.place.file, line: item ?? this.document.lineOf(this.written, key) ?? this.place.line };
  }

  fail(key: string, message: string, hint?: string): never {
    throw new WhorlError("BAD_PROPERTY", message, { place: this.placeOf(key), hint });
  }

  has(key: string): boolean {
    return Object.hasOwn(this.value, key);
  }

  get(key: string): Json | undefined {
    return this.has(key) ? (this.value[key] ?? undefined) : undefined;
  }

  /** Numbers and dates are taken as they are spelt. */
  text(key: string): string | undefined {
    const value = this.get(key);
    if (value === undefined || typeof value === "string") return value;
    if (typeof value === "number") return String(value);
    if (isExactScalar(value)) return value.text;
    const hint = typeof value === "boolean" ? "YAML reads yes, no, on and off as booleans: add quotes." : undefined;
    return this.fail(key, `'${key}' must be text, not ${shown(value)}`, hint);
  }

  required(key: string): string {
    return this.text(key) || this.fail(key, `'${key}' is missing`);
  }

  choice<T extends string>(key: string, allowed: readonly T[]): T | undefined {
    const value = this.text(key);
    if (value === undefined || allowed.includes(value as T)) return value as T | undefined;
    return this.fail(key, `'${key}' must be one of ${allowed.join(", ")}, not '${value}'`, didYouMean(value, allowed));
  }

  flag(key: string): boolean | undefined {
    const value = this.get(key);
    if (value === undefined || typeof value === "boolean") return value;
    return this.fail(key, `'${key}' must be true or false, not ${shown(value)}`);
  }

  list(key: string): readonly Json[] {
    const value = this.get(key) ?? [];
    if (Array.isArray(value)) return value;
    return this.fail(key, `'${key}' must be a list, not ${kindShown(value)}`, "Start each item with '- '.");
  }

  /** One text stands for a list of one. */
  texts(key: string): string[] {
    const value = this.get(key);
    return (typeof value === "string" ? [value] : this.list(key)).map((item) => {
      if (typeof item === "string" || typeof item === "number") return String(item);
      return this.fail(key, `Each item of '${key}' must be text, not ${shown(item)}`);
    });
  }

  /** A mapping as plain JSON; empty when absent. */
  data(key: string): JsonObject {
    return this.has(key) ? (plainYaml(this.child(key).value) as JsonObject) : {};
  }

  /** Empty when absent. */
  child(key: string): Entry {
    const value = this.get(key) ?? {};
    if (!isMapping(value)) return this.fail(key, `'${key}' must be a mapping, not ${kindShown(value)}`);
    return new Entry(value, this.written[key], this.document, this.placeOf(key));
  }

  children(key: string): Entry[] {
    return this.list(key).map((_, index) => this.item(key, index));
  }

  item(key: string, index: number): Entry {
    const value = this.list(key)[index];
    const place = this.placeOf(key, index);
    const written = this.written[key];
    if (isMapping(value))
      return new Entry(value, Array.isArray(written) ? written[index] : value, this.document, place);
    const hint =
      typeof value === "string" && /^\w+$/.test(value) && key !== "secrets"
        ? `Did you mean '- name: ${value}'?`
        : undefined;
    throw new WhorlError("BAD_PROPERTY", `Each item of '${key}' must be a mapping, not ${kindShown(value)}`, {
      place,
      hint,
    });
  }

  /** Stands for an item that is a bare name. */
  emptyItem(key: string, index: number): Entry {
    return new Entry({}, undefined, this.document, this.placeOf(key, index));
  }

  /** The same place in the file, with other values. */
  with(value: JsonObject): Entry {
    return new Entry(value, this.written, this.document, this.place);
  }

  /** Renders the Jinja in each text whose path is not `deferred`. As in dbt, a date there becomes ISO text. */
  render(renderer: ValueRenderer, deferred: (path: KeyPath) => boolean): Entry {
    if (!mayChange(this.value)) return this;
    const errors: WhorlError[] = [];
    const path: (string | number)[] = [];
    const visit = (value: Json, container: unknown, key: string | number): Json => {
      path.push(key);
      const result = path.length > 1 && deferred(path.slice(1)) ? value : convert(value, container, key);
      path.pop();
      return result;
    };
    const convert = (value: Json, container: unknown, key: string | number): Json => {
      if (Array.isArray(value)) return value.map((item, index) => visit(item, value, index));
      if (isExactScalar(value)) return value.$scalar === "float" || value.$scalar === "int" ? value : plainYaml(value);
      if (isObject(value))
        return Object.fromEntries(
          Object.entries(value).map(([name, item]) => [name, visit(item ?? null, value, name)]),
        );
      if (typeof value !== "string" || !value.includes("{")) return value;
      try {
        const line = this.document.lineOf(container, key) ?? this.place.line;
        return renderer.value(
          value,
          { file: this.place.file, line },
          String(path.findLast((step) => typeof step === "string")),
        );
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        errors.push(error);
        return value;
      }
    };
    const rendered = visit(this.value, undefined, "") as JsonObject;
    throwAll(errors);
    return this.with(rendered);
  }
}

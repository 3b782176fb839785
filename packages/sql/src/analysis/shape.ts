// The columns of a table, a CTE or a subquery, and where their values come from.

import { once } from "@whorl/core";
import type { Name } from "../text/names.ts";

/** A column of a table that the query reads. */
export interface Origin {
  /** As the SQL names it. Empty for a guess: the column is that of any table which has one of this name. */
  readonly table: Name;
  /** `EVERY_COLUMN` stands for all those of a table whose columns are not known. */
  readonly column: string;
}

export const EVERY_COLUMN = "";

export function isGuess({ table }: Origin): boolean {
  return table.length === 0;
}

/** Whether it is one column of one table. */
export function isExact(origin: Origin): boolean {
  return !isGuess(origin) && origin.column !== EVERY_COLUMN;
}

export interface ValueOrigins {
  readonly origins: readonly Origin[];
  /** Whether it is its origins' value unchanged, rather than computed from them. */
  readonly copied: boolean;
}

export interface Field extends ValueOrigins {
  /** For an expression without an alias, which each engine names in its own way, this is its text. */
  readonly name: string;
  /** What a reference matches; absent for such an expression. */
  readonly key: string | undefined;
}

/** Columns whose names are not known: gives the value of one, should it be there. */
export type Unlisted = (column: string) => ValueOrigins;

export const COMPUTED: ValueOrigins = { origins: [], copied: false };

/** The value of a name that cannot be followed to its table. */
export const guess: Unlisted = (column) => ({ origins: [{ table: [], column }], copied: false });

export class ColumnSet {
  readonly fields: readonly Field[];
  /** Absent when `fields` is all that there is. */
  readonly unlisted: Unlisted | undefined;
  #byKey: Map<string | undefined, Field[]> | undefined;

  constructor(fields: readonly Field[], unlisted?: Unlisted) {
    this.fields = fields;
    this.unlisted = unlisted;
  }

  /** Pass `undefined` for the fields that have no name. */
  withKey(key: string | undefined): readonly Field[] {
    if (!this.#byKey) {
      this.#byKey = new Map();
      for (const field of this.fields) {
        const same = this.#byKey.get(field.key);
        if (same) same.push(field);
        else this.#byKey.set(field.key, [field]);
      }
    }
    return this.#byKey.get(key) ?? [];
  }
}

/** `value` is what each of its columns is made from, where that is known. */
export function unknownShape(value?: ValueOrigins): ColumnSet {
  return new ColumnSet([], value ? () => value : guess);
}

/** A whole row as one value. */
export function rowOf({ fields, unlisted }: ColumnSet): ValueOrigins {
  return { origins: originsOf(unlisted ? [...fields, unlisted(EVERY_COLUMN)] : fields), copied: false };
}

export function originsOf(values: readonly ValueOrigins[]): readonly Origin[] {
  return values.length === 1 && values[0] ? values[0].origins : [...new Set(values.flatMap(({ origins }) => origins))];
}

/** One of several values, as in a union. */
export function eitherOf(values: readonly ValueOrigins[]): ValueOrigins {
  return { origins: originsOf(values), copied: values.every(({ copied }) => copied) };
}

/** Several sets of unlisted columns side by side. Which of them holds a column cannot be told. */
export function beside(all: readonly (Unlisted | undefined)[]): Unlisted | undefined {
  const open = all.filter((unlisted) => unlisted !== undefined);
  if (open.length < 2) return open[0];
  const every = once(() => eitherOf(open.map((unlisted) => unlisted(EVERY_COLUMN))));
  return (column) => (column === EVERY_COLUMN ? every() : guess(column));
}

/** A union's columns: the first branch's, with the values of both. */
export function stacked(top: ColumnSet, bottom: ColumnSet, byName: boolean): ColumnSet {
  const valueIn = (shape: ColumnSet, { key, name }: Field): ValueOrigins | undefined =>
    shape.withKey(key)[0] ?? shape.unlisted?.(name);
  const merged = (field: Field, other: ValueOrigins | undefined): Field =>
    other ? { ...field, ...eitherOf([field, other]) } : field;
  // Where positions are unknown, columns of the same name are the likeliest to line up.
  const isPositional = !byName && !top.unlisted && !bottom.unlisted;
  const fields = top.fields.map((field, at) =>
    merged(field, isPositional ? bottom.fields[at] : valueIn(bottom, field)),
  );
  if (byName) {
    const added = bottom.fields.filter(({ key }) => key === undefined || top.withKey(key).length === 0);
    fields.push(...added.map((field) => merged(field, valueIn(top, field))));
  }
  const open = [top.unlisted, bottom.unlisted].filter((unlisted) => unlisted !== undefined);
  if (!top.unlisted && !(byName && bottom.unlisted)) return new ColumnSet(fields);
  return new ColumnSet(
    fields,
    memoized((column) => eitherOf(open.map((unlisted) => unlisted(column)))),
  );
}

/** Origins are compared by identity, and a CTE may be read many times over. */
export function memoized(unlisted: Unlisted): Unlisted {
  const known = new Map<string, ValueOrigins>();
  return (column) => {
    const value = known.get(column) ?? unlisted(column);
    known.set(column, value);
    return value;
  };
}

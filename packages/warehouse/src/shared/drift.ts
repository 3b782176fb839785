// Whether a relation still has the indexes and comments that its config asks for.
import type { Declared } from "../engine.ts";
import type { Index } from "./indexes.ts";

export interface Comments {
  readonly comment: string | null;
  /** Every column, with its comment. */
  readonly columns: readonly (readonly [name: string, comment: string | null])[];
}

export function lacksIndex(wanted: readonly Index[], held: readonly string[]): boolean {
  return wanted.some(({ name }) => !held.includes(name));
}

export function declaresComments({ comment, columnComments }: Declared): boolean {
  return comment !== undefined || columnComments !== undefined;
}

/** A described column that the relation lacks is passed over, as it is when comments are applied. */
export function lacksComment({ comment, columnComments = {} }: Declared, held: Comments): boolean {
  const wanted = new Map(
    Object.entries(columnComments).map(([written, text]) => [
      held.columns.find(([name]) => name === written) ??
        held.columns.find(([name]) => name.toLowerCase() === written.toLowerCase()),
      text,
    ]),
  );
  const differs = [...wanted].some(([column, text]) => column && column[1] !== text);
  return differs || (comment !== undefined && comment !== held.comment);
}

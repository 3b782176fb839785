// For work whose failure concerns one node or relation, and must not stop the command.
import { WhorlError } from "@whorl/core";

/** Gives a `WhorlError` as a value. Any other error is a fault in whorl, and is thrown. */
export function orError<T>(work: Promise<T>): Promise<T | WhorlError> {
  return work.catch((error: unknown) => {
    if (error instanceof WhorlError) return error;
    throw error;
  });
}

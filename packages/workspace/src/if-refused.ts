// For work whose failure concerns one node or relation, and must not stop the command.
import { WhorlError } from "@whorl/core";

/** A handler for `catch` that takes only a `WhorlError`. Any other error is a fault in whorl, and is thrown on. */
export function ifRefused<T>(handle: (error: WhorlError) => T): (error: unknown) => T {
  return (error) => {
    if (error instanceof WhorlError) return handle(error);
    throw error;
  };
}

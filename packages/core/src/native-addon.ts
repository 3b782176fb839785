// A package's native addon is built for the Node that installed it, and may not load in another.
import { messageOf } from "./error.ts";

/** What to do, if this is the error of an addon that did not load. */
export function addonHint(error: unknown): string | undefined {
  const isUnloadable = error instanceof Error && "code" in error && error.code === "ERR_DLOPEN_FAILED";
  const isMissing = messageOf(error).startsWith("Could not locate the bindings file");
  if (!isUnloadable && !isMissing) return undefined;
  return `A native addon is missing, or was not built for this Node (${process.version}). Install whorl again.`;
}

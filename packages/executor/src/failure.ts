// From a thrown error to a node's result, with the line of the user's own file where the engine points to one.
import {
  EphemeralError,
  type Failure,
  isLoaded,
  type Node,
  type Phase,
  type Place,
  type ResultEntry,
  unlessRefused,
  WhorlError,
} from "@whorl/core";
import { SQL_ANALYSIS, type Surveyed } from "@whorl/survey";
import { StatementError } from "@whorl/warehouse";
import type { Request } from "./request.ts";

type Failed = Pick<ResultEntry, "status" | "message" | "failure">;

function lineCount(text: string): number {
  return text.split("\n").length - 1;
}

/** The file of the overload whose body is the longest that the statement holds, unless the function's own is. */
function placeOfOverload({ node, rendered }: Surveyed, { sql }: StatementError): Place | undefined {
  if (node.resource_type !== "function" || !rendered?.overloads) return undefined;
  const bodies = [rendered.sql, ...rendered.overloads].map((body) => body.trim().replace(/;$/, ""));
  const lengths = bodies.map((body) => (sql.includes(body) ? body.length : 0));
  return node.whorl.bodies?.[lengths.indexOf(Math.max(...lengths)) - 1];
}

async function placeInQuery(
  { renderer }: Request,
  surveyed: Surveyed,
  error: StatementError,
): Promise<Place | undefined> {
  const { node, rendered, options } = surveyed;
  const inOverload = placeOfOverload(surveyed, error);
  if (inOverload) return inOverload;
  if (!rendered || error.line === undefined || isLoaded(node)) return undefined;
  // The statement holds the query without its margins, and perhaps without its last semicolon or comment.
  const query = rendered.sql.trim();
  const start = error.sql.indexOf(query.slice(0, Math.ceil(query.length / 2)));
  const line = error.line - lineCount(error.sql.slice(0, start));
  if (start < 0 || line < 1 || line > lineCount(query) + 1) return undefined;
  const margin = lineCount(rendered.sql.slice(0, rendered.sql.indexOf(query)));
  return renderer.locate(node, line + margin, { ...options, silent: true }).catch(() => undefined);
}

/** Anything but a `WhorlError` is a fault in whorl, and is thrown on. Call it outside a transaction. */
export async function failureOf(
  request: Request,
  node: Node,
  phase: Phase,
  error: unknown,
  surveyed?: Surveyed,
): Promise<Failure> {
  if (!(error instanceof WhorlError)) throw error;
  const inQuery =
    surveyed && error instanceof StatementError ? await placeInQuery(request, surveyed, error) : undefined;
  const { file, line } = inQuery ?? error.place ?? { file: node.whorl.file };
  return {
    phase: error.code === SQL_ANALYSIS ? "analysis" : phase,
    message: error.message,
    hint: error.hint,
    isTransient: error.isTransient,
    place: { file, line },
    ...(error instanceof EphemeralError && { ephemeral: error.model }),
  };
}

/** A node whose statement was cancelled has not failed: it is left for `retry`, as a skipped one is. */
export function entryFor({ signal }: Request, failure: Failure): Failed {
  if (signal.aborted) return { status: "skipped", message: "Cancelled" };
  if (failure.ephemeral === undefined) return { status: "error", message: failure.message, failure };
  const message = `The ephemeral model ${failure.ephemeral} did not compile: ${failure.message}`;
  return { status: "skipped", message, failure: { ...failure, message } };
}

export async function failedEntry(request: Request, node: Node, phase: Phase, error: unknown): Promise<Failed> {
  return entryFor(request, await failureOf(request, node, phase, error));
}

/** For work that only helps to explain a failure. Undefined where it fails too, or the build is cancelled. */
export async function ifPossible<T>({ signal }: Request, work: () => Promise<T>): Promise<T | undefined> {
  return signal.aborted ? undefined : unlessRefused(work());
}

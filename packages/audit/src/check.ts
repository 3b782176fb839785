// What every check is given, and what it gives back.
import type {
  Emit,
  Invocation,
  ModelNode,
  Node,
  NodeResult,
  Phase,
  Place,
  PythonModel,
  QueryPort,
  Renderer,
  WhorlError,
} from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import { trimStatement } from "@whorl/sql";
import type { RowsOf, WorkSession } from "@whorl/warehouse";

export interface CheckContext {
  readonly session: WorkSession;
  readonly dialect: Dialect;
  readonly renderer: Renderer;
  readonly nodes: ReadonlyMap<string, Node>;
  readonly invocation: Invocation;
  readonly emit: Emit;
}

export interface UnitTestContext extends CheckContext {
  /** What the templates of the model and its parents query through. */
  readonly warehouse: QueryPort;
  /** Runs a Python model, and gives the query for its rows. */
  runPython(node: ModelNode, model: PythonModel, rowsOf: RowsOf): Promise<string>;
}

export type CheckOutcome = Pick<
  NodeResult,
  "status" | "failures" | "message" | "failure" | "waived" | "compiled" | "executed"
>;

export function placeOf(node: Node): Place {
  return { file: node.whorl.file, line: node.whorl.line };
}

/** The outcome of a check that could not be run. */
export function errored(node: Node, phase: Phase, error: WhorlError): CheckOutcome {
  const { message, hint, isTransient } = error;
  return {
    status: "error",
    message,
    failure: { phase, message, hint, isTransient, place: error.place ?? placeOf(node) },
  };
}

/** A user's query in parentheses, safe from its closing semicolon or comment. */
export function enclosed(sql: string, dialect: Dialect): string {
  return `(\n${trimStatement(sql, dialect.syntax)}\n)`;
}

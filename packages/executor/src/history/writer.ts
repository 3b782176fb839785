// What the history needs of a worker, and what it is told of a write beforehand.
import type { CheckContext } from "@whorl/audit";
import type { JsonObject, Relation } from "@whorl/core";
import type { Survey } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";
import type { Request } from "../request.ts";

export interface Writer {
  readonly request: Request;
  readonly survey: Survey;
  readonly session: Session;
  readonly checks: CheckContext;
  readonly inTransaction: boolean;
  onRollback(undo: () => void): void;
}

export interface Subject {
  readonly relation: Relation;
  /** A unique id. */
  readonly node: string;
  readonly reason: string;
  /** For how many milliseconds it can be undone. Undefined where no way back is kept. */
  readonly span: number | undefined;
  readonly key: readonly string[];
  readonly config: JsonObject;
}

/** The work on one relation. */
export interface Writing {
  readonly worker: Writer;
  readonly relation: Relation;
  readonly subject: Subject | undefined;
  workTable(role: string): Promise<Relation>;
}

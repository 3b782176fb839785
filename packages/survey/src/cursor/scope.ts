// What each part of a cursor model's survey works with.
import type { CursorSettings, Position } from "@whorl/planner";
import type { DefinedNode } from "../define.ts";
import type { SurveyScope } from "../scope.ts";
import type { Reader } from "../versions.ts";
import type { CursorModel } from "./columns.ts";

export interface CursorScope extends CursorModel, SurveyScope, Reader {
  readonly defined: DefinedNode;
  readonly settings: CursorSettings;
  readonly clock: Position;
}

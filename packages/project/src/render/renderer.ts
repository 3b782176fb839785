// core's `Renderer`: turns the nodes of a parsed project into SQL.
import type { Project, Relation, Renderer } from "@whorl/core";
import type { Setup } from "../context/setup.ts";

export interface RendererOptions {
  /** Where a node is read from instead of its own relation, by unique id. */
  readonly deferred?: ReadonlyMap<string, Relation>;
  /** The unique ids for `selected_resources`. */
  readonly selected?: readonly string[];
}

export function createRenderer(_setup: Setup, _project: Project, _options: RendererOptions = {}): Renderer {
  throw new Error("not written yet");
}

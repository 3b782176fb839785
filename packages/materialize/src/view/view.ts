// The materializations `view` and `materialized_view`.
import type { Build } from "../build.ts";
import { viewByMacro } from "../custom/creation-macro.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { contentOf, creation } from "../table/table.ts";

export function viewModel(build: Build, kind: "view" | "materialized_view"): Materialization {
  return materialization({
    preview: async () => [creation(build, kind, build.surveyed.relation, build.sql)],
    change: async () =>
      build.renderer.creationMacro(build.node)
        ? viewByMacro(build)
        : { kind: "view", content: await contentOf(build, kind) },
  });
}

// The `external` materialization: the rows go to a file, and the relation is a view of that file.
import { nodeFault, type Relation } from "@whorl/core";
import { externalConfig, externalOutput } from "@whorl/survey";
import type { Build } from "../build.ts";
import type { Written } from "../change.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { contentOf } from "../table/table.ts";
import { linkExternalFiles } from "./links.ts";

export function external(build: Build): Materialization {
  const { node, session } = build;
  const { relation } = build.surveyed;
  const { exporter } = build.engine;
  if (!exporter) {
    throw nodeFault(
      node,
      "UNSUPPORTED",
      "This engine cannot write a model to a file, as 'external' asks",
      "Materialize the model as a table or a view.",
    );
  }
  if (node.config.plugin || node.config.glue_register) {
    throw nodeFault(
      node,
      "CANNOT_RUN",
      "whorl cannot hand a file to an adapter's plugin, which is Python",
      "Remove 'plugin' and 'glue_register', or exclude the model.",
    );
  }
  const writeFile = async (table: Relation): Promise<Written> => {
    const config = await externalConfig(build, node, build.surveyed.options);
    const { query, rowsAffected } = await exporter.write(session, table, relation.identifier, config);
    await linkExternalFiles(build, config);
    await build.apply({ kind: "view", content: { kind: "view", sql: query } }, relation);
    build.survey.versions.forget([]);
    const { version } = await externalOutput(build.survey.context, session, node, config);
    return { kind: "view", code: "COPY", rowsAffected, output: version };
  };
  return materialization({
    caveats: ["Its file is written once its audits pass, and stays written if a post-hook then fails."],
    preview: async () => [build.sql],
    async change() {
      const table = await build.workTable("stage");
      await session.create(table, await contentOf(build, "table"), undefined);
      return { kind: "opaque", table, run: () => writeFile(table), result: table };
    },
  });
}

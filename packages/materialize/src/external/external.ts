// The `external` materialization: the rows go to a file, and the relation is a view of that file.
import { isObject, type Json, type JsonObject, nodeFault, type Relation } from "@whorl/core";
import type { Build } from "../build.ts";
import type { Written } from "../change.ts";
import { type Materialization, materialization } from "../materialization.ts";
import { contentOf } from "../table/table.ts";
import { linkExternalFiles } from "./links.ts";

/** As in dbt, the Jinja in these keys is rendered when the model runs. */
async function renderedConfig({ node, renderer, surveyed }: Build): Promise<JsonObject> {
  const render = async (value: Json | undefined): Promise<Json | undefined> => {
    if (typeof value === "string") return (await renderer.renderText(node, value, surveyed.options)).sql;
    if (!isObject(value)) return value;
    const entries: [string, Json | undefined][] = [];
    for (const [key, item] of Object.entries(value)) entries.push([key, await render(item)]);
    return Object.fromEntries(entries);
  };
  const { location, format, delimiter, options } = node.config;
  return { ...node.config, ...((await render({ location, format, delimiter, options })) as JsonObject) };
}

export function external(build: Build): Materialization {
  const { node, session } = build;
  const { relation } = build.surveyed;
  const { exportTable } = build.engine;
  if (!exportTable) {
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
    const config = await renderedConfig(build);
    const { query, rowsAffected } = await exportTable(session, table, relation.identifier, config);
    await linkExternalFiles(build, config);
    await build.apply({ kind: "view", content: { kind: "view", sql: query } }, relation);
    return { kind: "view", code: "COPY", rowsAffected };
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

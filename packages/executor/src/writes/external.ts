// dbt-duckdb's `external`: the rows go to a file, and the relation is a view of that file.
import { isObject, type Json, type JsonObject, type Relation, WhorlError } from "@whorl/core";
import type { Job } from "../lifecycle/job.ts";
import { linkExternalFiles } from "./external-links.ts";
import { contentOf } from "./replace.ts";
import type { Write } from "./write.ts";

/** As in dbt-duckdb, the Jinja in these keys is rendered when the model runs. */
async function renderedConfig({ node, worker, surveyed }: Job): Promise<JsonObject> {
  const render = async (value: Json | undefined): Promise<Json | undefined> => {
    if (typeof value === "string") return (await worker.request.renderer.renderText(node, value, surveyed.options)).sql;
    if (!isObject(value)) return value;
    const entries: [string, Json | undefined][] = [];
    for (const [key, item] of Object.entries(value)) entries.push([key, await render(item)]);
    return Object.fromEntries(entries);
  };
  const { location, format, delimiter, options } = node.config;
  return { ...node.config, ...((await render({ location, format, delimiter, options })) as JsonObject) };
}

export function externalWrite(job: Job): Write {
  const { node, surveyed, worker } = job;
  const { session } = worker;
  const { exportTable } = worker.request.engine;
  if (!exportTable) {
    throw new WhorlError("UNSUPPORTED", "This engine cannot write a model to a file: 'external' is DuckDB's", {
      place: node.whorl,
      hint: "Materialize the model as a table or a view.",
    });
  }
  if (node.config.plugin || node.config.glue_register) {
    throw new WhorlError("CANNOT_RUN", "whorl cannot hand a file to a dbt-duckdb plugin, which is Python", {
      place: node.whorl,
      hint: "Remove 'plugin' and 'glue_register', or exclude the model.",
    });
  }
  let staged: Relation | undefined;
  const stage = async (): Promise<Relation> => {
    staged = await job.scratch("stage");
    await session.create(staged, await contentOf(job, "table"), undefined);
    return staged;
  };
  return {
    irreversible: true,
    caveats: ["Its file is written once its audits pass, and stays written if a post-hook then fails."],
    async stage() {
      const table = await stage();
      return { override: { kind: "relation", relation: table }, table };
    },
    async publish(isStaged) {
      const table = (isStaged && staged) || (await stage());
      const { relation } = surveyed;
      const config = await renderedConfig(job);
      const { query, rowsAffected } = await exportTable(session, table, relation.identifier, config);
      await linkExternalFiles(job, config);
      await session.create(relation, { kind: "view", sql: query }, await job.existing());
      return { kind: "view", code: "COPY", rowsAffected };
    },
  };
}

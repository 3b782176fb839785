// A project with one managed source, `raw.orders`, and a table that reads it.
import { type Files, project } from "../support/project.ts";

export function sourceYaml(load: object, table: object = {}) {
  const orders = { name: "orders", config: { load }, ...table };
  return { sources: [{ name: "raw", schema: "{{ target.schema }}", tables: [orders] }] };
}

export function loading(engine: string, load: object, files: Files, table: object = {}) {
  return project({
    engine,
    files: {
      "models/sources.yml": sourceYaml(load, table),
      "models/report.sql": "{{ config(materialized='table') }} select count(*) as n from {{ source('raw', 'orders') }}",
      ...files,
    },
  });
}

/** A loader that gives these rows. */
export const giving = (rows: object[]) => ({ "load.mjs": `export default () => ${JSON.stringify(rows)}` });

/** The start of a loader that leaves what it was handed in seen.json. */
export const SPYING = `import { writeFileSync } from "node:fs";
export default async function* (given) {
  writeFileSync("seen.json", JSON.stringify(given));
  const { cursor } = given;`;

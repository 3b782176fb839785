// A small project for the production tests. Its database path is relative, as a user's would be.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Files, project } from "../support/project.ts";

const MODELS = {
  "models/customers.sql": "{{ config(tags='nightly') }} select 1 as id",
  "models/bookings.sql": "select id * 10 as total from {{ ref('customers') }}",
  "models/other.sql": "select 3 as n",
  "models/schema.yml": { models: [{ name: "customers", columns: [{ name: "id", data_tests: ["unique"] }] }] },
};

export const job = (fields: object) => ({ "jobs.yml": { jobs: [{ name: "nightly", ...fields }] } });
/** It gains a row each time that it runs. */
export const COUNTER = "{{ config(materialized='incremental', incremental_strategy='append') }} select random() as r";

export function site(files: Files = {}, engine = "sqlite") {
  const shop = project({ engine, files: { ...MODELS, ...files }, config: { models: { "+materialized": "table" } } });
  const path = `warehouse.${engine}`;
  const outputs = { dev: { ...shop.outputs.dev, path }, prod: { ...shop.outputs.prod, path } };
  shop.write({ "profiles.yml": { shop: { target: "dev", outputs } }, ...files });
  const json = async (args: string) => JSON.parse((await shop.ok(`${args} --json`)).stdout);
  return {
    ...shop,
    json,
    execute: (name: string, args: string, ...flags: string[]) => shop.ok(["execute", name, "--args", args, ...flags]),
    /** The names of the nodes in a run's last results. */
    nodesOf(id: number) {
      const { results } = JSON.parse(readFileSync(join(shop.dir, `.whorl/runs/${id}/target/run_results.json`), "utf8"));
      return results.map(({ unique_id }) => unique_id.split(".")[2]).sort();
    },
    stepsOf: async (id: number) =>
      (await json(`runs show ${id}`)).steps.map(({ title, status }) => `${title}: ${status}`),
  };
}

// A project over one source, `feed`, whose rows the tests change.
import { type Files, project } from "../support/project.ts";

export const FEED = "{{ source('raw', 'feed') }}";
export const ref = (name: string) => `{{ ref('${name}') }}`;

export const incremental = (sql: string, config = "") =>
  `{{ config(materialized='incremental'${config && `, ${config}`}) }}\n${sql}`;

/** Appends the feed's rows that are newer than its own. */
export const LEDGER = incremental(
  `select id, v from ${FEED} {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}`,
);

/** `rows` follow `values`: an id and a value each. */
export async function withFeed(engine: string, files: Files, rows = "(1, 10)", config?: object) {
  const sources = [{ name: "raw", schema: "{{ target.schema }}", tables: [{ name: "feed" }] }];
  const p = project({ engine, config, profile: { threads: 3 }, files: { "models/s.yml": { sources }, ...files } });
  await p.sql("create table @feed (id integer, v integer)", `insert into @feed values ${rows}`);
  return {
    ...p,
    feed: (more: string) => p.sql(`insert into @feed values ${more}`),
    ids: async (name: string) => (await p.rows(name)).map(([id]) => Number(id)),
  };
}

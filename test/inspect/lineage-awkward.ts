// Two DuckDB projects in which each column of the seed `base` is needed in one way. `needs` has what the tree lists for each.
import type { Files } from "../support/project.ts";

const BASE = "{{ ref('base') }}";
const incremental = (config: string) => `{{ config(materialized='incremental', ${config}) }}`;

/** For each column, the SQL of the model `by_COLUMN`, and what the tree says of it. */
const READERS: Record<string, [sql: string, mark: string]> = {
  joined: [`select b.id from ${BASE} b join {{ ref('other') }} o on o.id = b.joined`, "join"],
  shared: [`select 1 as one from ${BASE} join (select 1 as shared) s using (shared)`, "join"],
  common: [`select id from ${BASE} natural join (select 1 as common) s`, "join"],
  filtered: [`with b as (select * from ${BASE}) select id from b where filtered = 1`, "where"],
  grouped: [`select count(*) as n from ${BASE} group by grouped`, "group by"],
  numbered: [`select n from (select numbered + 1, count(*) as n from ${BASE} group by 1)`, "group by"],
  summed: [`select count(*) as n from ${BASE} having sum(summed) > 0`, "having"],
  ranked: [`select id from ${BASE} qualify rank() over (order by ranked) = 1`, "qualify"],
  framed: [`select count(*) over w as n from ${BASE} window w as (partition by framed)`, "window"],
  sorted: [`select id from ${BASE} order by sorted limit 9`, "order by"],
  picked: [`select distinct on (picked) 1 as one from ${BASE}`, "distinct on"],
  probed: [`select o.id from {{ ref('other') }} o where exists (select * from ${BASE} where probed = o.id)`, "where"],
  listed: [`select id from {{ ref('other') }} where id in (select listed from ${BASE})`, "where"],
  removed: [`select id from {{ ref('other') }} except select removed from ${BASE}`, "except"],
  unused: [`with b as (select id, unused from ${BASE}) select id from b`, "named but not output"],
  excluded: [`select id from (select * exclude (excluded) from ${BASE})`, "named but not output"],
  mapped: [`select id from ${BASE} where cardinality(map {mapped: 1, -id: 2}) = 2`, "where"],
  spread: [`select 1 as one from ${BASE}, range(spread)`, "table function"],
};

function withBase(needs: Record<string, string[]>, files: Files) {
  const columns = Object.keys(needs);
  const row = (id: number) => [id, ...columns.map((column) => (column === "seen_at" ? `2025-01-0${id}` : id))];
  const base = [["id", ...columns], row(1), row(2)].join("\n");
  return { needs, files: { "seeds/base.csv": base, "seeds/other.csv": "id\n1\n2\n", ...files } };
}

/** Views, each with one clause. */
export const CLAUSES = withBase(
  Object.fromEntries(Object.entries(READERS).map(([column, [, mark]]) => [column, [`by_${column}  (${mark})`]])),
  Object.fromEntries(Object.entries(READERS).map(([column, [sql]]) => [`models/by_${column}.sql`, sql])),
);

const NEEDS = {
  later: ["by_later  (incremental where)"],
  unreffed: ["by_unreffed  (where)"],
  inlined: ["lean.inlined", "by_inlined  (named by an ephemeral parent)"],
  audited: ["not_null_base_audited  (audit)"],
  scoped: ["unique_base_id  (audit, where)"],
  referred: ["referred_to  (audit, where, join)"],
  asserted: ["assert_positive  (audit, where)"],
  mocked: ["mocks  (unit test, given)"],
  seen_at: ["by_seen_at  (cursor_inputs)"],
  hooked: ["by_hooked  (hook)"],
  idle: [],
};

/** Checks, config, and SQL that takes columns without naming them. */
export const AWKWARD = withBase(NEEDS, {
  "seeds/narrow.csv": "a,b,c\n1,1,1\n1,1,2\n",
  "models/by_later.sql": `${incremental("")} select id from ${BASE} {% if is_incremental() %} where later > 9 {% endif %}`,
  "models/by_unreffed.sql": "-- depends_on: {{ ref('first') }}\nselect 1 as one from main.base where unreffed = 1",
  "models/first.sql": `select count(*) as n from ${BASE}`,
  "models/lean.sql": `{{ config(materialized='ephemeral') }} select id, inlined from ${BASE}`,
  "models/by_inlined.sql": "select id from {{ ref('lean') }}",
  "models/by_seen_at.sql": `${incremental("cursor='day', cursor_inputs={'base': 'seen_at'}")}
    select date '2025-01-01' + id - 1 as day from ${BASE}`,
  "models/by_hooked.sql": `{{ config(materialized='table', post_hook="select hooked from {{ ref('base') }}") }} select 1 as one`,
  // These need columns that they never name.
  "models/stacked.sql": "select a from (select * from {{ ref('narrow') }} union all select 1, 2, 3)",
  "models/counted.sql": "select count(*) as n from (select distinct * from {{ ref('narrow') }})",
  "models/renamed.sql": "select z from {{ ref('narrow') }} as t (x, y, z)",
  "models/hashed.sql": "select hash(t) as h from {{ ref('narrow') }} as t",
  "models/matched.sql": "select greatest(*columns('[bc]')) as most from {{ ref('narrow') }}",
  "models/pivoted.sql": "select count(*) as n from {{ ref('narrow') }} pivot (sum(a) for b in (1))",
  "models/starred.sql": "select * from {{ ref('narrow') }}",
  "models/below_star.sql": "select 1 as one from {{ ref('starred') }} where c = 2",
  "models/keyed.sql": `${incremental("unique_key='a', on_schema_change='sync_all_columns'")}
    select distinct a, b from {{ ref('narrow') }}`,
  "models/agreed.sql": "{{ config(materialized='table') }} select 1 as kept, 2 as promised",
  "tests/assert_positive.sql": `select * from ${BASE} where asserted < 0`,
  "models/schema.yml": {
    seeds: [
      {
        name: "base",
        columns: [
          { name: "id", data_tests: [{ unique: { config: { where: "scoped > 0" } } }] },
          { name: "audited", data_tests: ["not_null"] },
        ],
      },
      {
        name: "other",
        columns: [
          {
            name: "id",
            data_tests: [
              { relationships: { name: "referred_to", arguments: { to: "ref('base')", field: "referred" } } },
            ],
          },
        ],
      },
    ],
    models: [
      {
        name: "agreed",
        config: { contract: { enforced: true } },
        columns: ["kept", "promised"].map((name) => ({ name, data_type: "integer" })),
      },
    ],
    unit_tests: [
      {
        name: "mocks",
        model: "first",
        given: [{ input: "ref('base')", rows: [{ mocked: 1 }] }],
        expect: { rows: [{ n: 1 }] },
      },
    ],
  },
});

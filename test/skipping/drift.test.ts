// A build that skips a relation still puts right the grants, indexes and comments that its config declares.
import { describe, expect, test } from "vitest";
import { engines, typeOf } from "../support/engines.ts";
import { type Project, project } from "../support/project.ts";

const READER = "{{ config(materialized='table') }} select n from {{ ref('m') }}";
const DESCRIBED = {
  models: [{ name: "m", description: "All of it", columns: [{ name: "N", description: "A number" }] }],
};

function withModel(engine: string, config: string, profile?: object) {
  const files = {
    "models/m.sql": `{{ config(${config}) }} select 1 as n`,
    "models/reader.sql": READER,
    "models/m.yml": DESCRIBED,
  };
  return project({ engine, files, profile });
}

/** After each edit, a build must give `query` its first rows back and run no node, and the next must write nothing. */
async function expectMended(p: Project, query: string, edits: (rows: unknown[]) => string[]) {
  const look = async () => (await p.sql(query)).flat();
  const records = () => p.sql("select count(*) from @_whorl_fingerprints where relation = 'm'");
  await p.ok("build");
  const declared = await look();
  expect(declared).not.toEqual([]);
  for (const edit of edits(declared)) {
    await p.sql(edit);
    expect(await look()).not.toEqual(declared);
    expect((await p.ok("build")).ran).toEqual([]);
    expect(await look()).toEqual(declared);
    const written = await records();
    expect((await p.ok("build --no-cache")).ran).toEqual([]);
    expect(await records()).toEqual(written);
  }
}

const INDEXES: Record<string, string> = {
  sqlite: "select name from sqlite_schema where type = 'index' and tbl_name = 'm'",
  duckdb: "select index_name from duckdb_indexes() where table_name = 'm'",
  postgres: "select relname from pg_class join pg_index on indexrelid = oid where indrelid = ' @m'::regclass",
};

const COMMENTS: Record<string, string> = {
  duckdb: `select t.comment, c.comment from duckdb_tables() as t join duckdb_columns() as c using (table_oid) where t.table_name = 'm'`,
  postgres: "select obj_description(' @m'::regclass, 'pg_class'), col_description(' @m'::regclass, 1)",
};

describe.each(engines.filter((engine) => typeOf(engine) in INDEXES))("on %s", (engine) => {
  const type = typeOf(engine);

  test.each(type === "postgres" ? ["table", "materialized_view"] : ["table"])("a %s's index", async (kind) => {
    const p = withModel(engine, `materialized='${kind}', indexes=[{'columns': ['n']}]`);
    await expectMended(p, INDEXES[type], ([name]) => [`drop index @${name}`]);
  });

  test.runIf(type in COMMENTS)("comments", async () => {
    const p = withModel(engine, "materialized='table', persist_docs={'relation': true, 'columns': true}");
    await expectMended(p, COMMENTS[type], () => ["comment on table @m is 'Other'", "comment on column @m.n is null"]);
  });
});

describe.runIf(engines.includes("postgres"))("on postgres", () => {
  const GRANTS = `select grantee::regrole || privilege_type from pg_class, aclexplode(relacl) where oid = ' @m'::regclass order by 1`;

  test.each(["table", "view", "materialized_view"])("a %s's grants", async (kind) => {
    const p = withModel("postgres", `materialized='${kind}', grants={'select': ['Analyst', 'whorl'], 'insert': []}`);
    await expectMended(p, GRANTS, () => ["revoke select on @m from analyst", "grant select, insert on @m to public"]);
  });

  test("what a hook grants after the config's grants stays", async () => {
    const hook = "after_commit('grant select on {{ this }} to public')";
    const p = withModel("postgres", `materialized='table', grants={'select': ['analyst']}, post_hook=${hook}`);
    await p.ok("build");
    const granted = await p.sql(GRANTS);
    expect(granted.flat()).toEqual(expect.arrayContaining(["-SELECT", "analystSELECT"]));
    expect((await p.ok("build --no-cache")).ran).toEqual([]);
    expect(await p.sql(GRANTS)).toEqual(granted);
  });

  test("one of all privileges", async () => {
    const p = withModel("postgres", "materialized='table', grants={'all': ['analyst']}");
    await expectMended(p, GRANTS, () => ["revoke truncate on @m from analyst"]);
  });
});

describe.runIf(engines.includes("trino"))("on trino", () => {
  test("a view's grants", async () => {
    const profile = { database: "hive_grants", user: "admin", roles: { hive_grants: "admin" } };
    const p = withModel("trino", "materialized='view', grants={'select': ['analyst']}", profile);
    const grants = `select grantee from hive_grants.information_schema.table_privileges
      where table_schema = '${p.schemas.dev}' and table_name = 'm' and grantee <> 'admin'`;
    await expectMended(p, grants, () => ["revoke select on @m from analyst; grant select on @m to other"]);
  });
});

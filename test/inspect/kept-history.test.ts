// What `prune` and `clone --full-refresh` remove only when it is named, since no build gives it back.
import { describe, expect, test } from "vitest";
import { usualEngines } from "../support/engines.ts";
import { type Files, project } from "../support/project.ts";
import { table } from "../support/shop.ts";

const incremental = (config = "") => `{{ config(materialized='incremental'${config}) }} select {{ var('n', 1) }} as id`;
const source = (name: string, strategy: string) => ({
  sources: [{ name, tables: [{ name, config: { load: { file: "data/new.csv", strategy } } }] }],
});

/** Each build adds a row to all but `plain`. */
const files = {
  "macros/names.sql": "{% macro generate_schema_name(name, node) %}{{ target.schema }}{% endmacro %}",
  "data/new.csv": "id\n1\n",
  "models/loads.yml": source("loads", "append"),
  "models/events.sql": incremental(),
  "models/pinned.sql": incremental(", full_refresh=false"),
  "models/plain.sql": table("select {{ var('n', 1) }} as id"),
  "snapshots/states.sql": `{% snapshot states %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
    select {{ var('n', 1) }} as id {% endsnapshot %}`,
};
const NAMES = ["loads", "events", "pinned", "states", "plain"];

type Shop = ReturnType<typeof project>;

async function builtTwice(engine: string, flags = ""): Promise<Shop> {
  const shop = project({ engine, files });
  await shop.ok(`build${flags}`);
  shop.write({ "data/new.csv": "id\n2\n" });
  await shop.ok(`build${flags} --vars {"n":2}`);
  return shop;
}

/** The count of rows in each table that is there. */
async function counts(shop: Shop, names = NAMES, prefix = "") {
  const contents = await shop.contents(names.map((name) => prefix + name));
  return Object.fromEntries(
    names.flatMap((name) => (contents[prefix + name] ? [[name, contents[prefix + name]?.length]] : [])),
  );
}

const deleted = (some: Files) => Object.fromEntries(Object.keys(some).map((path) => [path, null]));

describe.each(usualEngines)("history on %s", (engine) => {
  test("prune keeps it once its node is deleted or disabled", async () => {
    const shop = await builtTwice(engine);
    shop.write({ ...deleted(files), "models/pinned.sql": incremental(", full_refresh=false, enabled=false") });
    for (const flags of ["", " --all"]) {
      await shop.ok(`prune --yes${flags}`);
      expect(await counts(shop)).toEqual({ loads: 2, events: 2, pinned: 2, states: 2 });
    }
    await shop.ok("prune --yes loads.loads pinned");
    expect(await counts(shop)).toEqual({ events: 2, states: 2 });
  });

  test("prune tells by the records which of the deleted nodes could be rebuilt", async () => {
    const gone = {
      "models/fresh.yml": source("fresh", "replace"),
      "models/pinned.sql": table("select 1 as id"),
      "models/copied.sql": table("select 1 as id"),
    };
    const shop = project({ engine, files: { ...gone, "macros/names.sql": files["macros/names.sql"] } });
    shop.write({ "data/new.csv": "id\n1\n" });
    await shop.ok("build -t prod");
    await shop.ok("clone --from prod -s copied");
    await shop.ok("build --exclude copied");
    shop.write({ "models/pinned.sql": table("select 1 as id", "full_refresh=false") });
    expect((await shop.ok("build -s pinned")).ran).toEqual([]);
    shop.write(deleted(gone));
    await shop.ok("prune --yes");
    expect(await counts(shop, ["fresh", "pinned", "copied"])).toEqual({ pinned: 1 });
  });

  test("a model does not overwrite the table that an appended source has left", async () => {
    const shop = await builtTwice(engine);
    shop.write({ "models/loads.yml": null, "models/loads.sql": table("select 1 as id") });
    expect((await shop.run("build -s loads")).output).toContain("holds the history of source.shop.loads.loads");
    expect(await counts(shop, ["loads"])).toEqual({ loads: 2 });
  });

  test("prune --all takes only what a full refresh would replace", async () => {
    const shop = await builtTwice(engine);
    await shop.ok("prune --all --yes");
    expect(await counts(shop)).toEqual({ loads: 2, pinned: 2, states: 2 });
  });

  test("clone --full-refresh keeps it, unless it is an untouched copy", async () => {
    const shop = await builtTwice(engine, " -t prod");
    await shop.ok("build");
    const all = { loads: 2, events: 1, pinned: 2, states: 2, plain: 1 };
    for (const flags of ["", " --link -s fqn:* source:* --exclude events"]) {
      expect((await shop.ok(`clone --from dev -t prod --full-refresh${flags}`)).stdout).toContain("it holds history");
      expect(await counts(shop, NAMES, "prod.")).toEqual(all);
    }
    expect(await shop.rows("prod.plain")).toEqual([[1]]);

    await shop.ok("clone --from prod --full-refresh -s +states source:loads.loads");
    expect(await counts(shop)).toEqual({ ...all, pinned: 1 });
    await shop.ok('build -t prod -s states --vars {"n":3}');
    await shop.ok("clone --from prod --full-refresh --exclude plain");
    expect(await counts(shop)).toEqual({ ...all, pinned: 1, states: 3 });
  });

  test("clone does not replace a table by a link to a view of that table", async () => {
    const shop = project({ engine, files: { "models/plain.sql": table("select 1 as id") } });
    await shop.ok("build -t prod");
    await shop.ok("clone --from prod --link");
    expect((await shop.run("clone --from dev -t prod --full-refresh")).output).toContain("is a view that reads");
    expect(await shop.rows("prod.plain")).toEqual([[1]]);
  });

  test("prune keeps a table that anything in the project reads by name", async () => {
    const names = ["model", "branch", "audit", "hook", "run_hook", "template", "var", "source", "view", "nobody"];
    const tables = names.map((name) => `by_${name}`);
    const old = Object.fromEntries(tables.map((name) => [`models/${name}.sql`, table("select 1 as id")]));
    const macro =
      "{% macro old(name) %}{{ return(api.Relation.create(target.database, target.schema, 'by_' ~ name)) }}{% endmacro %}";
    const shop = project({ engine, files: { ...old, "macros/old.sql": macro } });
    await shop.ok("build");
    const { dev } = shop.schemas;
    const far = engine === "sqlite" ? '"far.mine"' : `${dev}_far.mine`;
    await shop.sql(
      ...(engine === "sqlite" ? [] : [`create schema ${dev}_far`]),
      `create view ${far} as select * from @by_view`,
    );
    shop.write({
      ...deleted(old),
      "dbt_project.yml": { name: "shop", profile: "shop", "on-run-end": "delete from {{ old('run_hook') }}" },
      "models/a.sql": table(`with by_nobody as (select * from {{ old('model') }}) -- once ${dev}.by_nobody
        select * from by_nobody {% if var('all', false) %} union all select * from ${dev}.by_var {% endif %}`),
      "models/b.sql": `${incremental(`, post_hook="insert into {{ old('hook') }} values (1)"`)}
        {% if is_incremental() %} from {{ old('branch') }} {% endif %}`,
      "models/c.sql": "{% do run_query('select * from ' ~ old('template')) %} select 1 as id",
      "tests/d.sql": "select * from {{ old('audit') }}",
      "models/e.yml": { sources: [{ name: "old", schema: dev, tables: [{ name: "by_source" }] }] },
    });
    expect((await shop.ok("prune --yes")).stdout).toMatch(/kept .*by_model .*the model a reads by name/);
    expect(await counts(shop, tables)).toEqual(Object.fromEntries(tables.slice(0, -1).map((name) => [name, 1])));
    await shop.ok("prune --yes by_model by_source");
    expect(await counts(shop, ["by_model", "by_source"])).toEqual({});
  });
});

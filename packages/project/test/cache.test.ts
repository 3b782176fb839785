import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Files, folder, HEAD, type Options } from "./folder.ts";

const cacheFiles = (dir: string) =>
  readdirSync(join(dir, "target/whorl_cache")).map((name) => join(dir, "target/whorl_cache", name));

/** All that a command learns from the project: its nodes, its warnings and its SQL, or else its errors. */
async function outcome(p: ReturnType<typeof folder>, options: Options) {
  const errors = p.errors(options);
  if (errors.length > 0) return { errors };
  const { project, warnings, createRenderer, cache } = p.load(options);
  const invocation = { command: "build", ...options };
  const renderer = createRenderer({
    invocation,
    deferred: new Map(),
    selected: [],
    invocationId: "",
    startedAt: 0,
    emit() {},
  });
  const sql = [];
  for (const node of project.nodes.values())
    if ("raw_code" in node && node.resource_type !== "seed") sql.push(await renderer.render(node).catch(String));
  cache.save();
  return JSON.parse(
    JSON.stringify({ nodes: [...project.nodes], macros: [...project.macros], docs: project.docs, warnings, sql }),
  );
}

/** What each file may hold. Every choice can reach another file's result. */
const CHOICES: Record<string, Files[string][]> = {
  "dbt_project.yml": [
    `${HEAD}vars: {v: one}`,
    `${HEAD}vars: {v: two}\nquoting: {identifier: false}`,
    `${HEAD}vars: {v: "{{ env_var('A', 'no') }}"}\nmodels: {+schema: "{{ env_var('B', 's') }}"}`,
    `${HEAD}vars: {v: 1.0}\ndispatch: [{macro_namespace: kit, search_order: [shop, kit]}]`,
  ],
  "macros/m.sql": [
    "{% macro m() %}{{ kit.k() }}{% endmacro %}",
    "\n{% macro m() %}{{ kit.k() }} + {{ var('v') }}{% endmacro %}",
    "{% macro m() %}{{ ref('b') }}{{ config(tags=env_var('A', 'none')) }}{% endmacro %}",
    "{% macro m() %}{{ this }} {{ config.get('materialized') }} {{ model.description }}{% endmacro %}",
  ],
  "macros/extra.sql": [
    null,
    "{% macro default__k() %}root{% endmacro %}",
    "{% macro generate_alias_name(given, node) %}{{ node.name ~ node.tags | join ~ env_var('B', '') }}{% endmacro %}",
    "{% test unique(model, column_name) %}{{ config(severity='warn') }} select '{{ var('v') }}'{% endtest %}",
  ],
  "dbt_packages/kit/macros/k.sql": [1, 2].map(
    (n) =>
      `{% macro k() %}{{ adapter.dispatch('k', 'kit')() }}{% endmacro %}{% macro default__k() %}${n}{% endmacro %}`,
  ),
  "models/a.sql": [
    "select {{ m() }}",
    "select '{{ var('v') }}' from {{ ref('b') }}",
    "select {{ m() }} from {{ source('s', 't') }}",
    "\n\nselect {{ m() }}, 2",
    "select '{{ env_var('A', '') }}' from {{ ref('b') }}",
  ],
  "models/b.sql": [
    "select 1",
    "select 2",
    "{{ config(materialized='ephemeral') }} select '{{ target.name }}'",
    "{{ config(alias=var('v') ~ 'x') }} select 3",
    null,
  ],
  "models/sub/b.sql": [null, null, "{{ config(enabled=env_var('A', '') == 'y') }} select 4"],
  "models/p.yml": ["view", "table"].map((materialized) => ({
    models: [
      {
        name: "a",
        description: "{{ doc('d') }}",
        config: { materialized },
        columns: [{ name: "n", tests: ["unique"] }],
      },
    ],
    sources: [{ name: "s", schema: "{{ env_var('B', 'raw') }}", tables: [{ name: "t", identifier: materialized }] }],
  })),
  "models/d.md": ["{% docs d %}one{% enddocs %}", "{% docs d %}{{ env_var('A', '') }}{% enddocs %}"],
  ".dbtignore": [null, "sub/"],
};
const FIRST: Files = {
  "dbt_packages/kit/dbt_project.yml": "name: kit",
  ...Object.fromEntries(Object.entries(CHOICES).map(([path, [first]]) => [path, first])),
};

test.each([1, 2, 3])("after any history of edits, the cache changes no result (seed %i)", async (seed) => {
  let state = seed;
  const pick = <T>(items: readonly T[]): T => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
  const p = folder(FIRST);
  let options: Options = { env: {} };
  let loaded = 0;
  for (let step = 0; step < 60; step++) {
    const path = pick(Object.keys(CHOICES));
    pick([
      () => p.write({ [path]: pick(CHOICES[path]) }),
      () => p.write({ [path]: pick(CHOICES[path]) }),
      () => (options = { ...options, env: { ...options.env, [pick(["A", "B"])]: pick(["x", "y", undefined]) } }),
      () =>
        (options = {
          ...options,
          ...pick([{ vars: "{v: 1}" }, { vars: undefined }, { target: "prod" }, { target: "dev" }]),
        }),
    ])();
    const fresh = await outcome(p, { ...options, cache: false });
    expect(await outcome(p, options), `step ${step}`).toEqual(fresh);
    if (!fresh.errors) loaded++;
  }
  expect(loaded).toBeGreaterThan(15);
});

test("an unchanged project rewrites nothing, and a damaged or foreign cache is passed over", async () => {
  const p = folder(FIRST);
  const expected = await outcome(p, {});
  const inodes = () => cacheFiles(p.dir).map((file) => statSync(file).ino);
  const before = inodes();
  await outcome(p, {});
  expect(inodes()).toEqual(before);

  const harms: ((text: string) => string)[] = [
    (text) => text.slice(0, text.length / 2),
    (text) => text.replaceAll("select", "delete"),
    (text) => text.replace(/^whorl cache \d+/, "whorl cache 0").replaceAll("shop", "shoe"),
    () => "",
  ];
  for (const harm of harms) {
    for (const file of cacheFiles(p.dir)) writeFileSync(file, harm(readFileSync(file, "utf8")));
    expect(await outcome(p, {})).toEqual(expected);
  }

  const other = folder({ ...FIRST, "macros/m.sql": "{% macro m() %}other{% endmacro %}" });
  await outcome(other, {});
  cpSync(join(other.dir, "target"), join(p.dir, "target"), { recursive: true });
  expect(await outcome(p, {})).toEqual(expected);
  p.write({ "target/whorl_cache": null });
  p.write({ "target/whorl_cache": "a file in the folder's place" });
  expect(await outcome(p, {})).toEqual(expected);
});

test("an edit to a model's text alone is carried over the stored parse, and any other is parsed in full", async () => {
  const p = folder(FIRST);
  await outcome(p, {});
  const stored = () =>
    readFileSync(
      cacheFiles(p.dir).find((file) => /project-\w+$/.test(file)),
      "utf8",
    );
  const edits: [text: string, carried: boolean][] = [
    ["\n\nselect {{ m() }}, 2", true],
    ["select {{ m() }}, '{{ env_var('A', '') }}'", true],
    ["select {{ m() }} from {{ ref('b') }}", false],
    ["{{ config(alias='c') }} select {{ m() }} from {{ ref('b') }}", false],
  ];
  for (const [text, carried] of edits) {
    const before = stored();
    p.write({ "models/a.sql": text });
    expect(await outcome(p, {})).toEqual(await outcome(p, { cache: false }));
    expect(stored() === before, text).toBe(carried);
  }
});

test("so is an edit to a macro's text, unless it changes more of a model that ran it", async () => {
  const p = folder(FIRST);
  await outcome(p, {});
  const stored = () => statSync(cacheFiles(p.dir).find((file) => /project-\w+$/.test(file))).ino;
  const edits: [body: string, carried: boolean][] = [
    ["{{ kit.k() }} + 1", true],
    ["{{ var('v') }}", true],
    ["{{ ref('b') }}", false],
    ["{{ ref('b') }}{{ config(alias='c') }}", false],
  ];
  for (const [body, carried] of edits) {
    const before = stored();
    p.write({ "macros/m.sql": `{% macro m() %}${body}{% endmacro %}` });
    expect(await outcome(p, {})).toEqual(await outcome(p, { cache: false }));
    expect(stored() === before, body).toBe(carried);
  }
});

test("config that reads the invocation is never taken from the cache", () => {
  const p = folder({ "models/a.sql": "{{ config(tags=[invocation_id]) }}" });
  expect(p.load().named.a.tags).not.toEqual(p.load().named.a.tags);
  p.write({ "models/a.sql": "{{ config(tags=[flags.WHICH]) }}" });
  expect(["run", "test"].map((command) => p.load({ command }).named.a.tags)).toEqual([["run"], ["test"]]);
});

test("no secret is written to the cache", () => {
  const output = { type: "postgres", dbname: "d", schema: "s", password: "hunter2" };
  const p = folder({ "profiles.yml": { shop: { outputs: { default: output } } }, "models/a.sql": "select {{ 1 }}" });
  p.load();
  p.write({ "models/a.sql": "{{ config(meta={'key': env_var('COPY')}) }}" });
  expect(p.load({ env: { COPY: "hunter2" } }).named.a.meta).toEqual({ key: "hunter2" });
  expect(
    cacheFiles(p.dir)
      .map((file) => readFileSync(file, "utf8"))
      .join(),
  ).not.toContain("hunter2");
});

// The docs page as someone needs it after a failed job: what failed and why, what still stands, and where the time went.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { fileOf, heading, PATIENT, useBrowser } from "../support/browser.ts";
import { type Project, project, root } from "../support/project.ts";

const open = useBrowser();

const TABLES = { models: { "+materialized": "table" } };
const AUDITED = { name: "orders", columns: [{ name: "id", data_tests: ["unique", "not_null"] }] };

/** Generates the page, and gives ways to read it. `again` does so anew, after more commands. */
async function docsOf(shop: Project, env: Record<string, string> = {}) {
  await shop.run("docs generate", env);
  const { page, faults } = await open(fileOf(shop));
  const go = async (address: string, title: string) => {
    await page.goto(fileOf(shop) + address);
    await heading(page, title);
  };
  const node = async (name: string) => {
    const { entries } = JSON.parse(await page.locator("#site").textContent());
    await go(`#/node?id=${entries.find((entry) => entry.name === name).id}`, name);
  };
  const text = (label: string) => page.locator(`:is(section, table)[aria-label="${label}"]`).innerText();
  return {
    ...{ page, faults, node, text },
    build: () => go("#/build", "Last build"),
    decision: (name: string) => node(name).then(() => text("Last decision")),
    attention: () => go("#/overview", "shop").then(() => text("Needs attention")),
    async again(flags = "") {
      await shop.run(`docs generate ${flags}`.trim(), env);
      await page.reload();
    },
  };
}

const listed = (page: Page, label: string) =>
  page.getByRole("region", { name: label, exact: true }).locator(".item").allInnerTexts();

/** `orders` is published, and then withheld. */
async function withheldShop(materialized = "table") {
  const shop = project({
    engine: "sqlite",
    config: TABLES,
    files: {
      "seeds/raw.csv": "id\n1\n2\n",
      "models/staged.sql": "select id from {{ ref('raw') }}",
      "models/orders.sql": `{{ config(materialized='${materialized}') }} select id from {{ ref('staged') }}`,
      "models/report.sql": "select id from {{ ref('orders') }}",
      "models/other.sql": "select 1 as n",
      "models/schema.yml": { models: [AUDITED] },
    },
  });
  await shop.ok("build");
  shop.write({ "seeds/raw.csv": "id\n1\n2\n2\n" });
  expect((await shop.run("build")).outcomes).toMatchObject({ orders: "WITHHELD", unique_orders_id: "fail" });
  return shop;
}

test("an audit that withheld rows stays failed, whatever passes on the old ones, until a build deals with them", async () => {
  const shop = await withheldShop();
  await shop.ok("test");
  const docs = await docsOf(shop);
  expect(await docs.attention()).toMatch(/unique_orders_id.*whorl test it passed, but on the old rows of orders/s);
  expect(await docs.decision("unique_orders_id")).toMatch(/^Failed\s+whorl build.*Got 1 result.*not published/s);
  expect(await docs.decision("not_null_orders_id")).toMatch(/^Passed on old rows.*on the old rows of orders/s);
  expect(await docs.decision("orders")).toMatch(/^Withheld/);

  // A narrower build, one that is blocked above it, and a retry of that, which leaves the audit out.
  await shop.ok("build -s unique_orders_id other");
  await docs.again("--no-compile --empty-catalog");
  expect(await docs.decision("unique_orders_id")).toMatch(/^Failed.*whorl build it passed, but on the old rows/s);
  await docs.build();
  expect(await listed(docs.page, "Passed on old rows")).toEqual(["unique_orders_id"]);
  expect(await docs.text("Also needs attention")).toMatch(/unique_orders_id.*orders\s+table\s+Withheld/s);
  const staged = shop.read("models/staged.sql");
  shop.write({ "models/staged.sql": "select nothing from {{ ref('raw') }}" });
  await shop.run("build");
  await shop.run("retry");
  await shop.ok("test");
  await docs.again();
  expect(await docs.decision("orders")).toMatch(/^Withheld.*whorl retry skipped it, because of staged/s);
  expect(await docs.decision("unique_orders_id")).toMatch(/^Failed.*whorl test it passed, but on the old rows/s);
  expect(await docs.decision("report")).toMatch(/^Blocked.*Blocked by staged/s);

  // The bad rows go live unchecked: no earlier pass says anything of them.
  shop.write({ "models/staged.sql": staged });
  await shop.ok("build --no-audits");
  await docs.again("--no-compile --empty-catalog");
  expect(await docs.decision("orders")).toMatch(/^Check failed\s+Built.*unique_orders_id failed/s);
  expect(await docs.decision("unique_orders_id")).toMatch(/^Failed.*wrote orders without this audit/s);
  expect(await docs.decision("not_null_orders_id")).toMatch(/^Passed on old rows/);

  shop.write({ "seeds/raw.csv": "id\n1\n2\n3\n" });
  await shop.ok("build");
  await docs.again();
  expect(await docs.decision("unique_orders_id")).toMatch(/^Passed\s+whorl build/);
  expect(await docs.decision("orders")).toMatch(/^Built/);
  await shop.ok("run --force -s orders");
  await docs.again();
  expect(await docs.decision("unique_orders_id")).toMatch(/^Passed on old rows.*whorl run wrote orders without/s);
  expect((await docs.text("Last decision")).split("without this audit")).toHaveLength(2);
  expect(docs.faults).toEqual([]);
});

test("a waiver shows as one; and a node has its history, with a rollback that came after its last build", async () => {
  const shop = await withheldShop("incremental");
  await shop.ok("build --empty -s orders --no-audits");
  const docs = await docsOf(shop);
  expect(await docs.decision("orders")).toMatch(/^Withheld.*left its rows as they were/s);

  await shop.run("build");
  await shop.ok("retry --waive unique_orders_id");
  await docs.again();
  expect(await docs.attention()).toMatch(/unique_orders_id\s+unique\s+Waived\. Got 2 results/);
  expect(await docs.decision("orders")).toMatch(
    /^Waived\s+Built\s+whorl retry.*unique_orders_id failed, and was waived/s,
  );
  await docs.build();
  expect(await listed(docs.page, "Waived")).toEqual(["unique_orders_id"]);

  await shop.ok("rollback --yes");
  await docs.again();
  expect(await docs.decision("not_null_orders_id")).toMatch(/^Passed on old rows.*whorl rollback --yes wrote orders/s);
  expect(await docs.decision("orders")).toContain("A later whorl rollback --yes wrote it");
  const { runs } = JSON.parse((await shop.ok("history orders --output json")).stdout);
  const rows = await docs.page.getByLabel("History").locator("tbody tr").allInnerTexts();
  expect(rows.map((row) => /run (\w+)/.exec(row)[1])).toEqual(runs.map(({ id }) => id.slice(0, 8)));
  expect(rows[0]).toMatch(/whorl rollback --yes\s+rolled back to before run \w+\s+3 removed\s+undo until/);
  expect(rows.at(-1)).toMatch(/whorl build\s+new\s+2 added/);

  await shop.sql("update @_whorl_history set format = 99");
  expect((await shop.ok("docs generate")).stdout).toContain("The page has no history");
  await docs.page.reload();
  expect(await docs.text("History")).toContain("The history could not be read");
  expect(docs.faults).toEqual([]);
});

test("a block is lifted by whichever command builds the inputs, and a source is stale until it is loaded", async () => {
  const shop = await withheldShop();
  const owner = { name: "Ann", email: ["ann@example.com", "bi@example.com"] };
  const config = { load: { file: "data/visits.csv" }, loaded_at_field: "seen" };
  const stale = (name: string, limit: string) => ({
    ...{ name, config: { ...config, freshness: { [limit]: { count: 1, period: "day" } } } },
  });
  shop.write({
    "data/visits.csv": "seen\n2020-01-01 00:00:00\n",
    "models/inline.sql": "{{ config(materialized='ephemeral') }} select id from {{ ref('report') }}",
    "tests/balances.sql": "select id from {{ ref('report') }} where id < 0",
    "models/more.yml": {
      exposures: [{ name: "board", type: "dashboard", owner, depends_on: ["ref('inline')"] }],
      sources: [{ name: "web", schema: "main", tables: [stale("late", "warn_after"), stale("lost", "error_after")] }],
    },
  });
  await shop.run("build -s +board source:web");
  await shop.run("source freshness");
  shop.write({ "seeds/raw.csv": "id\n1\n2\n3\n" });
  expect((await shop.ok("build -s +orders source:web --exclude balances")).output).toContain("UNCHANGED=2");
  const docs = await docsOf(shop);
  expect(await docs.decision("web.late")).toMatch(/^Warned.*Freshness.*whorl build left its rows as they were/s);
  expect(await docs.decision("web.lost")).toMatch(/^Failed.*Freshness.*whorl build left its rows as they were/s);
  expect(await docs.decision("board")).toMatch(/^Blocked/);

  shop.write({ "data/visits.csv": "seen\n2020-01-02 00:00:00\n" });
  await shop.ok("build -s report source:web --no-audits");
  await docs.again("--no-compile --empty-catalog");
  expect(await docs.decision("web.lost")).toMatch(/^Built/);
  expect(await docs.decision("balances")).toContain("wrote report without this audit");
  await docs.node("board");
  const board = await docs.page.locator("main").innerText();
  expect(board).toContain("Ann <ann@example.com, bi@example.com>");
  expect(board).not.toContain("Blocked");
  expect(docs.faults).toEqual([]);
});

test("the pass of a view's audit is on old rows once the table under the view is written", async () => {
  const shop = project({
    engine: "sqlite",
    files: {
      "seeds/raw.csv": "id\n1\n2\n",
      "models/inline.sql": "{{ config(materialized='ephemeral') }} select id from {{ ref('raw') }}",
      "models/orders.sql": "select id from {{ ref('inline') }}",
      "models/copy.sql": "{{ config(materialized='table') }} select id from {{ ref('raw') }}",
      "models/schema.yml": { models: [AUDITED, { ...AUDITED, name: "copy" }] },
    },
  });
  await shop.ok("build");
  shop.write({ "seeds/raw.csv": "id\n1\n3\n" });
  await shop.ok("seed --no-write-json");
  const docs = await docsOf(shop);
  const OLD = /^Passed on old rows.*whorl seed.* wrote raw without this audit/s;
  expect(await docs.decision("unique_orders_id")).toMatch(OLD);
  expect(await docs.decision("unique_copy_id")).toMatch(/^Passed\s+whorl build/);

  // The same from the record alone, without the warehouse's history.
  await shop.ok("seed --force");
  await docs.again("--no-compile --empty-catalog");
  expect(await docs.decision("unique_orders_id")).toMatch(OLD);
  expect(await docs.decision("unique_copy_id")).toMatch(/^Passed\s+whorl build/);
});

test("an engine's pointer stays under the word that it points at", async () => {
  const shop = project({
    engine: "duckdb",
    config: TABLES,
    files: { "models/odd.sql": "select cast('x' as int) as n" },
  });
  await shop.run("build");
  const docs = await docsOf(shop);
  await docs.build();
  const [line, pointer] = (await docs.page.getByLabel("Failed").locator("pre").innerText()).split("\n");
  expect(line.slice(pointer.indexOf("^"))).toMatch(/^cast/);
  expect(await docs.page.locator(".cause").innerText()).toMatch(/^Conversion Error.*INT32$/);
});

test("every build is the last one: an idle one, one of checks or of nothing, and one that stopped as a whole", async () => {
  const guard = "{% if execute and var('stop', false) %}{{ exceptions.raise_compiler_error('closed') }}{% endif %}";
  const names = Array.from({ length: 130 }, (_, at) => `part_${at}`);
  const shop = project({
    engine: "sqlite",
    config: { "on-run-start": [`${guard} select 1`] },
    files: {
      ...Object.fromEntries(names.map((name) => [`models/${name}.sql`, "select 1 as id"])),
      "tests/alone.sql": "select 1 where 0",
    },
  });
  await shop.ok("build");
  await shop.ok("build");
  const docs = await docsOf(shop);
  const { page } = docs;
  const main = () => page.locator("main").innerText();
  await docs.build();
  expect(await main()).toMatch(/130 unchanged.*Nothing had changed, so nothing was built/s);
  expect(await listed(page, "Unchanged")).toEqual([]);
  await page.getByRole("region", { name: "Unchanged" }).getByRole("button", { name: "Show 100" }).click();
  await page.getByRole("button", { name: "Show 30 more" }).waitFor();
  expect(await listed(page, "Unchanged")).toHaveLength(100);
  await page.getByLabel("Filter by name").fill("PART_129");
  await expect.poll(() => listed(page, "Unchanged"), PATIENT).toEqual(["part_129"]);
  await page.getByLabel("Filter by name").fill("");

  for (const [command, shown] of [
    ["build -s alone", /^whorl build -s alone.*1 passed/s],
    ["seed", /^whorl seed.*Nothing that it acts on was selected/s],
    ["build --vars {stop:\ttrue}", /It stopped with an error.*no node was run: closed/s],
  ] as const) {
    await shop.run(command);
    await docs.again("--no-compile --empty-catalog");
    await expect.poll(main, PATIENT).toMatch(shown);
  }
  await page.getByRole("link", { name: "Overview" }).click();
  await page.getByText(/It stopped with an error.*closed/).waitFor();
  expect(await docs.decision("part_0")).toMatch(/^Unchanged/);
  expect(docs.faults).toEqual([]);
});

test("the last build lists each failure with its evidence, and holds no real rows and no secret", async () => {
  const unitTest = (model: string, rows: object[]) => ({
    ...{ name: `${model}_adds_up`, model, expect: { rows } },
    given: [{ input: "ref('raw')", rows: [{ id: 1 }] }],
  });
  const shop = project({
    engine: "sqlite",
    config: TABLES,
    files: {
      "seeds/raw.csv": "id\n1\n1\n",
      "models/orders.sql": "select id from {{ ref('raw') }}",
      "models/inline.sql": "{{ config(materialized='ephemeral') }} select id from {{ ref('orders') }}",
      "models/report.sql": "select id from {{ ref('inline') }}",
      "models/typo.sql": "\n\nselect\n  idd\nfrom {{ ref('raw') }}",
      "models/doubled.sql": "select id, id * 3 as twice, '{{ var('api_token') }}' as word from {{ ref('raw') }}",
      "models/peeks.sql": "select id, name from {{ ref('raw') }}, people",
      "models/fine.sql": "select 1 as n",
      "models/schema.yml": {
        models: [AUDITED],
        exposures: [{ name: "board", type: "dashboard", owner: { name: "Ann" }, depends_on: ["ref('report')"] }],
        unit_tests: [unitTest("doubled", [{ id: 1, twice: 2, word: null }]), unitTest("peeks", [{ name: "Nobody" }])],
      },
    },
  });
  const env = { DBT_ENV_SECRET_WORD: "open-sesame-7" };
  await shop.sql("create table @people as select 'Real Person' as name");
  const vars = ["--vars", "{api_token: open-sesame-7}"];
  expect((await shop.run(["build", ...vars], env)).output).toContain("Real Person");
  shop.write({ "models/fine.sql": "select 1 as n\n{% if execute %}{{ no_such_macro() }}{% endif %}" });
  const docs = await docsOf(shop, env);
  const { page } = docs;
  expect(await docs.attention()).toMatch(/fine\s+table\s+It does not compile: .*no_such_macro.*models\/fine.sql:2/);

  await docs.build();
  expect((await listed(page, "Failed")).sort()).toEqual([
    "doubled_adds_up",
    "peeks_adds_up",
    "typo",
    "unique_orders_id",
  ]);
  expect(await docs.text("Blocked")).toMatch(/^Blocked 4\s+board\s+exposure\s+Blocked by orders\s+Owned by Ann$/m);
  expect(await docs.text("Blocked")).toMatch(/doubled\s+table\s+Blocked by doubled_adds_up/);
  const row = (name: string) => page.getByRole("listitem").filter({ has: page.locator(".head", { hasText: name }) });
  expect(await row("typo").innerText()).toMatch(/models\/typo.sql:4\s+idd\s+Hint: Did you mean 'id'\?/);
  const cells = await row("doubled_adds_up").locator("tr").allInnerTexts();
  expect(cells.map((each) => each.trim().split("\t"))).toEqual([
    ["id", "twice", "word"],
    ["Expected", "1", "2", "null"],
    ["Actual", "1", "3", "*****"],
  ]);
  expect(await row("peeks_adds_up").innerText()).toMatch(/Expected\s+Nobody\s+Not shown: 1 actual row/);
  expect(shop.read("target/index.html") + shop.read("target/whorl_runs.json")).not.toMatch(/Real Person|open-sesame/);
  await page.getByRole("region", { name: "Withheld" }).getByRole("link", { name: "unique_orders_id" }).click();
  await heading(page, "unique_orders_id");

  const marked = () => page.locator(".code mark").evaluateAll((all) => all.map((m) => [m.dataset.line, m.textContent]));
  await docs.node("typo");
  expect(await marked()).toEqual([["4", "  idd"]]);
  await docs.node("fine");
  expect(await docs.text("Compilation")).toContain("models/fine.sql:2");
  expect(await marked()).toEqual([["2", "{% if execute %}{{ no_such_macro() }}{% endif %}"]]);

  // A line that has been edited is not marked, and a later pass does not hide what blocked a node.
  shop.write({
    "models/typo.sql": "\n\nselect\n  id\nfrom {{ ref('raw') }}",
    "models/doubled.sql": "select id, id * 2 as twice, null as word from {{ ref('raw') }}",
  });
  await shop.ok("test -s doubled_adds_up");
  await docs.again();
  expect(await docs.decision("typo")).toMatch(/edited since.*idd/s);
  expect(await marked()).toEqual([]);
  expect(await docs.decision("doubled")).toContain("Blocked by doubled_adds_up");
  await docs.build();
  expect(await row("doubled_adds_up").innerText()).toContain("Its state now: passed");

  await shop.run("build -s typo fine --force --fail-fast --atomic");
  await docs.again();
  await expect.poll(() => docs.text("Skipped"), PATIENT).toMatch(/typo\s+table\s+The run stopped after fine failed/);
  expect(docs.faults).toEqual([]);
});

test("a slow audit and a hook have their own time, which is not their model's", async () => {
  const shop = project({
    engine: "sqlite",
    config: { ...TABLES, "on-run-start": ["select 1"], "on-run-end": ["select 2"] },
    files: {
      // This hook runs after the audits, so the model's work is in two stretches.
      "models/orders.sql": "{{ config(post_hook=after_commit('select 3')) }} select 1 as id",
      "models/report.sql": "select id from {{ ref('orders') }}",
      "models/aside.sql": "select 1 as n",
      "tests/balances.sql": "select id from {{ ref('orders') }} where id < 0",
      "models/schema.yml": { models: [AUDITED] },
    },
  });
  await shop.ok("build");
  // The record gets times that no machine changes.
  const times = {
    "shop-on-run-start-0": [[0, 2000]],
    orders: [
      [2000, 2300],
      [8700, 8800],
    ],
    ...{ balances: [[2300, 8300]], unique_orders_id: [[8300, 8700]], not_null_orders_id: [[8300, 8700]] },
    ...{ aside: [[2000, 7000, 2]], report: [[8800, 9000]], "shop-on-run-end-0": [[9000, 10_000]] },
  };
  const record = JSON.parse(shop.read("target/whorl_runs.json"));
  const [{ startedAt: began, results }] = record.runs;
  expect(results.find(({ id }) => id === "model.shop.orders").spans.length).toBeGreaterThan(1);
  for (const result of results) {
    const spans = times[result.id.split(".")[2]];
    result.spans = spans.map(([from, to, worker = 1]) => ({ startedAt: began + from, finishedAt: began + to, worker }));
  }
  shop.write({ "target/whorl_runs.json": record });
  const docs = await docsOf(shop);
  await docs.build();
  const rows = (label: string) =>
    docs.page
      .getByLabel(label)
      .locator(".name")
      .allInnerTexts()
      .then((all) => all.map((each) => each.replace(/\s+/g, " ")));
  const shared = expect.stringMatching(/^\w+_orders_id 400 ms in one statement with \w+_orders_id$/);
  const [start, end] = ["shop-on-run-start-0 2 s", "shop-on-run-end-0 1 s"];
  expect(await rows("Slowest")).toEqual([
    "balances 6 s",
    "aside 5 s",
    start,
    end,
    "orders 400 ms",
    shared,
    "report 200 ms",
  ]);
  expect(await rows("Critical path")).toEqual([start, "orders 400 ms", "balances 6 s", shared, "report 200 ms", end]);
  expect(await docs.text("Critical path")).toContain("10 s. More workers");
  const widths = (name: string) =>
    docs.page.locator(`.lane [title^="${name}:"] > *`).evaluateAll((all) => all.map((each) => each.style.width));
  expect([await widths("balances"), await widths("orders")]).toEqual([["60%"], ["3%", "1%"]]);
  expect(await docs.decision("orders")).toContain("400 ms");
  expect(docs.faults).toEqual([]);
});

test("a macro has its signature, and its arguments' defaults, types and descriptions", async () => {
  const shop = project({
    engine: "sqlite",
    files: {
      "macros/all.sql": `{%- macro pounds(\n  column,\n  places = 2,\n  marks=['a, b', "c)\\""], on={'x': (1, 2)},\n) -%}f(x){% endmacro %}
        {% test positive(model, column_name, zero=false) %}select 1{% endtest %}`,
      "macros/schema.yml": {
        macros: [
          {
            name: "pounds",
            arguments: [
              { name: "places", type: "int", description: "After the **point**." },
              { name: "gone", type: "string" },
            ],
          },
        ],
      },
    },
  });
  const docs = await docsOf(shop);
  const section = docs.page.getByRole("region", { name: "Arguments" });
  await docs.node("pounds");
  expect(await section.locator(".signature").innerText()).toBe(
    `pounds(column, places=2, marks=['a, b', "c)\\""], on={'x': (1, 2)})`,
  );
  const rows = await section.locator("tbody tr").allInnerTexts();
  expect(rows.map((row) => row.replace(/\s+/g, " ").trim())).toEqual([
    "column",
    "places int 2 After the point.",
    `marks ['a, b', "c)\\""]`,
    "on {'x': (1, 2)}",
    "gone not in the signature string",
  ]);
  expect(await section.locator("strong").innerText()).toBe("point");
  await docs.node("test_positive");
  expect(await section.locator(".signature").innerText()).toBe("positive(model, column_name, zero=false)");
  expect(docs.faults).toEqual([]);
});

test("the runs that version 1 of the record holds are shown, and kept by the next", async () => {
  const stored = JSON.parse(readFileSync(join(root, "test/upgrade/format-1/files.json"), "utf8"));
  const shop = project({
    engine: "sqlite",
    files: {
      "models/aside.sql": "select 1 as n",
      "models/scaled.sql": "select 1 as n",
      "target/whorl_runs.json": stored["target/whorl_runs.json"].replaceAll(".nightly.", ".shop."),
    },
  });
  const docs = await docsOf(shop);
  await docs.build();
  expect(await docs.text("Failed")).toMatch(/scaled.*14 ms.*there is no table "arrivals"/s);
  await shop.ok("build -s aside");
  await docs.again();
  expect(await docs.decision("scaled")).toMatch(/^Failed\s+whorl run/);
  expect(docs.faults).toEqual([]);
});

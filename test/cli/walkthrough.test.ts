// A tour of the commands and selectors, on examples/bookshop.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bookshop, edit, listed, saveState } from "./support.ts";

const MARTS = "customers order_events orders orders_by_customer";
const STAGING = "stg_customers stg_orders stg_payments";
const SEEDS = "raw_customers raw_orders raw_payments";
const UNIT_TESTS = "lifetime_value_of_customer_with_no_orders lifetime_value_sums_orders";
const OWN_AUDITS = "not_null_orders_amount not_null_orders_customer_id not_null_orders_order_id unique_orders_order_id";
const RELATIONSHIP = "relationships_orders_customer_id__customer_id__ref_customers_";

const words = (text: string) => text.split(" ").filter(Boolean).sort();
const having = (outcomes: object, outcome: string) =>
  Object.keys(outcomes)
    .filter((name) => outcomes[name] === outcome)
    .sort();

test("graph operators, methods and set logic", async () => {
  const p = bookshop();
  const selections = {
    "-s orders+ --resource-type model": "customers orders",
    "-s +orders --resource-type model": "int_order_payments orders stg_orders stg_payments",
    "-s +orders+ --resource-type model": "customers int_order_payments orders stg_orders stg_payments",
    "-s 1+orders+2 --resource-type model": "customers int_order_payments orders stg_orders",
    "-s @orders --resource-type model": `customers int_order_payments orders ${STAGING}`,
    "-s marts.* --resource-type model": MARTS,
    "-s staging.* --resource-type model": STAGING,
    "-s stg_*": "",
    "-s config.materialized:view --resource-type model": `int_order_payments ${STAGING}`,
    "-s config.materialized:table --resource-type model": "customers orders orders_by_customer",
    "-s config.materialized:incremental": "order_events",
    "-s path:models/staging --resource-type model": STAGING,
    "-s resource_type:seed": SEEDS,
    "--resource-type snapshot": "customers_snapshot",
    "-s test_type:unit": UNIT_TESTS,
    "-s customers,test_type:unit": UNIT_TESTS,
    "-s test_type:singular": "assert_no_order_is_overpaid",
    "-s test_name:not_negative": "not_negative_stg_payments_amount",
    "-s tag:nightly": "",
    "-s marts.* --exclude tag:expensive --resource-type model": MARTS,
    "-s path:models/intermediate resource_type:snapshot": "customers_snapshot int_order_payments",
    "-s config.materialized:view,path:models/staging --resource-type model": STAGING,
    "-s orders --indirect-selection eager --resource-type test": `${OWN_AUDITS} ${RELATIONSHIP}`,
    "-s orders --indirect-selection cautious --resource-type test": OWN_AUDITS,
    "-s orders --indirect-selection buildable --resource-type test": OWN_AUDITS,
    "-s orders --indirect-selection empty --resource-type test": "",
  };
  for (const [args, names] of Object.entries(selections))
    expect.soft(await listed(p, args), args).toEqual(words(names));
});

test("each command acts on its own kind of node", async () => {
  const p = bookshop();
  const acted = async (args: string) => Object.keys((await p.ok(args)).outcomes).sort();
  expect(await acted("seed")).toEqual(words(SEEDS));
  expect((await p.run("test -s stg_orders")).code).toBe(1);
  expect(await acted("run")).toEqual(words(`${MARTS} ${STAGING} int_order_payments`));
  expect(await acted("snapshot")).toEqual(["customers_snapshot"]);
  expect(await acted("test -s test_type:unit")).toHaveLength(2);
  expect(await acted("test -s test_type:data")).toHaveLength(21);
  for (const _time of [1, 2]) expect(having((await p.ok("test")).outcomes, "pass")).toHaveLength(23);
  expect(await p.sql("select name, lifetime_value from @customers where standing = 'regular'")).toEqual([
    ["Imogen Achebe", 8948],
  ]);
});

test("build interleaves tests with nodes, and a second build has nothing to do", async () => {
  const p = bookshop();
  const { stdout, outcomes } = await p.ok("build");
  expect(Object.keys(outcomes)).toHaveLength(35);
  const order = ["raw_payments", "not_negative (amount)", "int_order_payments", " orders "].map((text) =>
    stdout.indexOf(text),
  );
  expect(order).toEqual(order.filter((at) => at >= 0).sort((a, b) => a - b));
  // An incremental model and a snapshot are skipped only once a run of theirs has changed no row.
  expect(["order_events", "customers_snapshot"]).toEqual(expect.arrayContaining((await p.ok("build")).ran));
  expect((await p.ok("build")).ran).toEqual([]);
});

test("a pull request builds what changed, and borrows the rest from production", async () => {
  const p = bookshop();
  await p.ok("build -t prod");
  saveState(p);
  expect(await listed(p, "-s state:modified+ --state saved")).toEqual([]);
  edit(p, "models/staging/stg_orders.sql", "ref('raw_orders') }}", "ref('raw_orders') }} where id <> 110");
  const cone = words(`stg_orders ${MARTS}`);
  expect(await listed(p, "-s state:modified+ --state saved --resource-type model")).toEqual(cone);
  expect(await listed(p, "--selector pr_check --state saved --resource-type model")).toEqual(cone);
  const { outcomes } = await p.ok("build -s state:modified+ --defer --state saved --indirect-selection cautious");
  expect(having(outcomes, "success")).toEqual(cone);
  expect(await p.sql("select (select count(*) from @orders), (select count(*) from @prod.orders)")).toEqual([[9, 10]]);
  await expect(p.rows("stg_customers")).rejects.toThrow();
});

test("a broken night is resumed by retry, or by result:error+", async () => {
  const p = bookshop();
  const model = "models/intermediate/int_order_payments.sql";
  edit(p, model, "sum(amount) as amount", "sum(amnt) as amount");
  const night = await p.run("build");
  expect(night.code).toBe(1);
  expect(night.outcomes).toMatchObject({ int_order_payments: "error", orders: "skipped", customers: "skipped" });
  expect(night.outcomes).toMatchObject({
    stg_orders: "success",
    order_events: "success",
    orders_by_customer: "success",
  });
  saveState(p);
  edit(p, model, "amnt", "amount");
  const cone = ["customers", "int_order_payments", "orders"];
  expect(await listed(p, "-s result:error+ --state saved --resource-type model")).toEqual(cone);
  expect(having((await p.ok("retry")).outcomes, "success")).toEqual(cone);
});

test("a failing audit stops what is downstream, unless it only warns; run and test do not", async () => {
  const p = bookshop();
  edit(p, "seeds/raw_payments.csv", "card,500", "card,-500");
  const built = await p.run("build");
  expect(built.outcomes).toMatchObject({
    not_negative_stg_payments_amount: "fail",
    int_order_payments: "skipped",
    orders: "skipped",
  });
  expect((await p.run("retry")).outcomes.not_negative_stg_payments_amount).toBe("fail");

  await p.ok("seed");
  expect((await p.ok("run")).outcomes.orders).toBe("success");
  expect((await p.run("test")).outcomes.not_negative_stg_payments_amount).toBe("fail");

  edit(p, "models/staging/staging.yml", "not_negative]", "{not_negative: {config: {severity: warn}}}]");
  expect((await p.ok("build --force")).outcomes).toMatchObject({
    not_negative_stg_payments_amount: "warn",
    orders: "success",
  });
});

test("a model whose unit test fails is not built", async () => {
  const p = bookshop();
  edit(p, "models/marts/customers.sql", "sum(kept.amount)", "max(kept.amount)");
  const { outcomes, stdout } = await p.run("build");
  expect(outcomes.customers).toBe("skipped");
  expect(stdout).toMatch(/\| expected +\|.* 2000 .*\n.*\| actual +\|.* 1200 /);
  await expect(p.rows("customers")).rejects.toThrow();
});

test("--fail-fast stops at the first failure, and on_error: continue goes past one", async () => {
  const p = bookshop();
  await p.ok("build");
  p.write({ "models/intermediate/int_order_payments.sql": "select * from {{ ref('stg_payments') }}, missing" });
  expect((await p.run("build -x --force")).outcomes).toMatchObject({
    int_order_payments: "error",
    customers: "skipped",
  });
  edit(p, "models/intermediate/int_order_payments.sql", "select", "{{ config(on_error='continue') }} select");
  expect((await p.run("build --force")).outcomes).toMatchObject({ int_order_payments: "error", orders: "success" });
});

test("on_error: continue does not release the descendants of a withheld model", async () => {
  const p = bookshop();
  await p.ok("build");
  edit(p, "models/marts/orders.sql", "placed.order_id,", "{{ config(on_error='continue') }} 1 as order_id,");
  expect((await p.run("build")).outcomes).toMatchObject({ orders: "WITHHELD", customers: "skipped" });
});

test("--full-refresh rebuilds incrementals and seeds, and leaves a snapshot's history", async () => {
  const p = bookshop();
  await p.ok("build");
  edit(p, "seeds/raw_orders.csv", "101,1,2025-03-03,collected", "101,1,2025-03-03,returned");
  edit(p, "seeds/raw_customers.csv", "Sedbergh,2025-02-11", "Kendal,2025-04-01");
  const status = () => p.sql("select status from @order_events where order_id = 101");
  await p.ok("build");
  expect(await status()).toEqual([["collected"]]);
  expect((await p.ok("build -f")).outcomes.raw_payments).toBe("success");
  expect(await status()).toEqual([["returned"]]);
  expect(await p.sql("select town from @customers_snapshot where customer_id = 3 order by 1")).toEqual([
    ["Kendal"],
    ["Sedbergh"],
  ]);
});

test("--empty makes seeds and models with columns but no rows", async () => {
  const p = bookshop();
  await p.ok("seed --empty");
  await p.ok("run --empty");
  expect(await p.sql("select id from @raw_orders union all select order_id from @orders")).toEqual([]);
  await p.ok("build");
  expect(await p.rows("orders")).toHaveLength(10);
});

test("a selection is built with its tests, and nothing else; ls and parse open no warehouse", async () => {
  const p = bookshop({ "models/staging/tagged.sql": "{{ config(tags=['nightly']) }} select 1 as id" });
  const exists = (path: string) => existsSync(join(p.dir, path));
  await p.ok("parse");
  expect(await listed(p, "-s tag:nightly")).toEqual(["tagged"]);
  expect(["target/manifest.json", "warehouse.sqlite"].map(exists)).toEqual([true, false]);

  const upstream = await p.ok("build -s +orders --indirect-selection cautious");
  expect(having(upstream.outcomes, "success")).toEqual(
    words("raw_orders raw_payments stg_orders stg_payments int_order_payments orders"),
  );
  expect(["target/catalog.json", "target/sources.json"].map(exists)).toEqual([false, false]);
  // Eagerly, an audit comes along whose other parent was never built.
  expect((await p.run("build -s orders")).outcomes[RELATIONSHIP]).toBe("error");
  expect((await p.ok("build -s orders --force --indirect-selection buildable")).ran).toEqual(
    words(`orders ${OWN_AUDITS}`),
  );
  expect((await p.ok("build -s orders --force --resource-type model")).ran).toEqual(["orders"]);
});

test("test checks the seeds, snapshots, sources and models that are there, not an edit that is yet to be run", async () => {
  const columns = (name: string) => [{ name, data_tests: ["not_null"] }];
  const p = bookshop({
    "models/more.yml": {
      seeds: [{ name: "raw_orders", columns: columns("id") }],
      sources: [{ name: "shop", schema: "main", tables: [{ name: "raw_payments", columns: columns("id") }] }],
    },
  });
  edit(
    p,
    "snapshots/customers_snapshot.yml",
    "    config:",
    `    columns: ${JSON.stringify(columns("town"))}\n    config:`,
  );
  await p.ok("build");
  edit(p, "models/marts/orders.sql", "placed.order_id,", "1 as order_id,");
  expect((await p.ok("test")).outcomes).toMatchObject({
    not_null_raw_orders_id: "pass",
    not_null_customers_snapshot_town: "pass",
    source_not_null_shop_raw_payments_id: "pass",
    unique_orders_order_id: "pass",
  });
  await p.ok("run -s orders");
  expect((await p.run("test -s orders")).outcomes.unique_orders_order_id).toBe("fail");
});

test("run leaves a new seed unloaded, and seed --full-refresh takes a renamed column", async () => {
  const p = bookshop({ "seeds/towns.csv": "id,town\n1,Kendal\n", "models/lone.sql": "select 1 as id" });
  expect((await p.ok("run -s lone towns")).ran).toEqual(["lone"]);
  await p.ok("seed -s towns");
  p.write({ "seeds/towns.csv": "id,place\n1,Kendal\n" });
  expect((await p.ok(["seed", "-s", "towns raw_orders", "--full-refresh"])).ran).toEqual(["raw_orders", "towns"]);
  expect(await p.sql("select place from @towns")).toEqual([["Kendal"]]);
});

test("failures under an audit's error threshold only warn, and block nothing", async () => {
  const p = bookshop();
  edit(p, "models/staging/staging.yml", "not_negative]", "{not_negative: {config: {error_if: '>1'}}}]");
  edit(p, "seeds/raw_payments.csv", "card,500", "card,-500");
  expect((await p.ok("build")).outcomes).toMatchObject({ not_negative_stg_payments_amount: "warn", orders: "success" });
  saveState(p);
  expect(await listed(p, "-s result:warn --state saved")).toEqual(["not_negative_stg_payments_amount"]);
});

test("snapshot reads --vars, and finds its files in snapshot-paths", async () => {
  const config = "{{ config(unique_key='id', strategy='check', check_cols='all') }}";
  const p = bookshop({
    "history/cut.sql": `{% snapshot cut %}${config} select 1 as id, '{{ var("day") }}' as day {% endsnapshot %}`,
  });
  p.write({ "dbt_project.yml": `${p.read("dbt_project.yml")}\nsnapshot-paths: [history]\n` });
  for (const day of ["Monday", "Tuesday"])
    expect((await p.ok(["snapshot", "-f", "--vars", `{day: ${day}}`])).ran).toEqual(["cut"]);
  expect(await p.sql("select day from @cut order by 1")).toEqual([["Monday"], ["Tuesday"]]);
});

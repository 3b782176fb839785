// What selection does beyond dbt's recorded answers: advice, precedence, and the forms of `ls`.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { bookshop, listed } from "./support.ts";

test("a selector that matches nothing warns, offers near names, and succeeds", async () => {
  const p = bookshop({
    "models/old.sql": "{{ config(enabled=false) }} select 1",
    "models/t.sql": "{{ config(tags='nightly') }} select 1",
  });
  const advice = {
    "+ordrs": "Did you mean 'orders'?",
    Orders: "Did you mean 'orders'?",
    "tag:nighty": "Did you mean 'nightly'?",
    nightly: "Did you mean 'tag:nightly'?",
    "stg_*": "Did you mean '*.stg_*'?",
    "models/stagin": "Did you mean 'models/staging'?",
    old: "'old' is disabled.",
  };
  for (const [typed, text] of Object.entries(advice)) {
    expect
      .soft(await p.run(`build -s ${typed}`))
      .toMatchObject({ code: 0, stderr: expect.stringContaining(text), ran: [] });
  }
});

test("a path selects the same however it is typed", async () => {
  const p = bookshop();
  const paths = [
    "models/staging/",
    "./models/staging",
    "models\\staging",
    `${p.dir}/models/staging`,
    "models/**/stg_*.sql",
  ];
  for (const path of paths) {
    expect
      .soft(await listed(p, `-s ${path} --resource-type model`), path)
      .toEqual(["stg_customers", "stg_orders", "stg_payments"]);
  }
});

test("a path reaches into a package only where the project has it too", async () => {
  const p = project({ from: "test/conformance/data/catalog" });
  expect(await listed(p, "-s package:shelving,models/* --resource-type model")).toEqual(["stg_rooms"]);
  expect(await listed(p, "-s models/shelving.yml")).toEqual([]);
});

test("the mode is the selector's, then the flag's, then the variable's, then eager", async () => {
  const selectors = [
    { name: "open", definition: { method: "fqn", value: "orders" } },
    { name: "fixed", definition: { method: "fqn", value: "orders", indirect_selection: "cautious" } },
  ];
  const p = bookshop({ "selectors.yml": { selectors } });
  const env = { DBT_INDIRECT_SELECTION: "empty" };
  expect(await listed(p, "--selector open")).toHaveLength(6);
  expect(await listed(p, "--selector open", env)).toHaveLength(1);
  expect(await listed(p, "--selector open --indirect-selection cautious", env)).toHaveLength(5);
  expect(await listed(p, "--selector fixed --indirect-selection eager", env)).toHaveLength(5);
});

test("ls prints selectors that select the same nodes, or paths, or chosen keys", async () => {
  const p = bookshop();
  const { stdout } = await p.ok("list -s customers");
  expect(stdout).toContain("bookshop.marts.customers\n");
  expect((await p.ok(["ls", "--indirect-selection", "empty", "-s", ...stdout.trim().split("\n")])).stdout).toBe(stdout);
  expect((await p.ok("ls -m orders --output path")).stdout).toBe("models/marts/orders.sql\n");
  const keyed = await p.ok(["ls", "-m", "orders", "--output-keys", "name config.materialized"]);
  expect(JSON.parse(keyed.stdout)).toEqual({ name: "orders", "config.materialized": "table" });
  const usual = JSON.parse((await p.ok("ls -m orders --output json")).stdout);
  expect(Object.keys(usual).sort().join(" ")).toBe(
    "alias config depends_on name original_file_path package_name resource_type tags unique_id",
  );
});

test("a selector that cannot be read is an error with a suggestion", async () => {
  const p = bookshop();
  const errors = {
    "-s tga:x": "'tag'",
    "-s result:eror": "'error'",
    "--selector pr-check": "'pr_check'",
    "--resource-type modle": "'model'",
  };
  for (const [args, text] of Object.entries(errors)) {
    expect.soft(await p.run(`ls ${args}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(text) });
  }
});

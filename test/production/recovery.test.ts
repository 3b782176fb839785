// A job that failed: what its alert says, and how it is taken up again.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { splitWords } from "../../packages/jobs/src/config/command.ts";
import { listen } from "../../packages/jobs/test/webhook.ts";
import { COUNTER, job, site } from "./site.ts";

const AUDITED = {
  "models/prices.sql": "select 'plum' as fruit, null as price union all select 'fig', null",
  "models/menu.sql": "select fruit from {{ ref('prices') }}",
  "models/prices.yml": {
    models: [{ name: "prices", columns: [{ name: "price", data_tests: ["not_null"] }] }],
    exposures: [
      {
        name: "board",
        type: "dashboard",
        owner: { name: "Finance", email: "finance@example.invalid" },
        depends_on: ["ref('menu')"],
      },
      { name: "elsewhere", type: "dashboard", owner: { name: "Sales" }, depends_on: ["ref('other')"] },
    ],
  },
};
const commandTo = (text: string, purpose: string) => splitWords(new RegExp(`To ${purpose}: whorl (.*)`).exec(text)[1]);

test("an alert names what failed and who is waiting, and each of its commands works", async () => {
  const hook = await listen();
  const steps = ["run -s counter", "build -s prices+ sibling", "test -s prices", "run -s other"];
  const counters = { "models/counter.sql": COUNTER, "models/sibling.sql": COUNTER };
  const shop = site({
    ...AUDITED,
    ...counters,
    ...job({ steps, retries: 1, retry_delay: 1, notify: [{ webhook: hook.url }] }),
  });
  const failed = await shop.run("job run nightly --target prod");
  const [alert] = hook.bodies;
  expect(alert.text.split("\n").slice(0, 5)).toEqual([
    "Job nightly, run 1: Error. Step 5 failed: build -s prices+ sibling --target prod",
    "Withheld: prices",
    "Failed audits: not_null_prices_price (2 bad rows)",
    "Not built: menu",
    "Blocked exposures: board (owner: Finance <finance@example.invalid>)",
  ]);
  expect(alert.checks).toMatchObject([{ name: "not_null_prices_price", kind: "audit", status: "fail", failures: 2 }]);
  expect(JSON.stringify(alert) + failed.output).not.toMatch(/plum|whorl retry|Retry 1/);
  expect(failed.output).toContain("whorl job retry nightly --target prod --waive not_null_prices_price");
  expect((await shop.ok(commandTo(alert.text, "see the bad rows"))).stdout).toContain("plum");

  // Neither a retry that fails again nor one that cannot read the project loses the place.
  expect((await shop.run(commandTo(alert.text, "go on, once the cause is mended"))).code).toBe(1);
  expect((await shop.run("job retry nightly --waive not_null_prices")).stderr).toContain("no audit of this project");
  shop.write({ "models/broken.yml": "models: [" });
  expect((await shop.run("job retry nightly")).code).toBe(2);
  shop.write({ "models/broken.yml": null });
  await shop.ok(commandTo(alert.text, "go on with the bad rows"));
  for (const [name, count] of Object.entries({ counter: 1, sibling: 1, menu: 2, other: 1 }))
    expect(await shop.rows(`prod.${name}`), name).toHaveLength(count);
  expect((await shop.stepsOf(4)).slice(3).map((step) => step.split(": ")[1])).toEqual([
    "skipped",
    "success",
    "success",
    "success",
  ]);
  expect((await shop.ok("job list")).stdout).toContain("4: Success");
  expect((await shop.ok("runs show 4")).stdout).toMatch(/Trigger +retry.*Waived audits: not_null_prices_price/s);
  expect((await shop.ok("job retry nightly")).stdout).toContain("Nothing to retry");
});

test("a retry has the run's target, vars, queried values and artifacts, and the mended project", async () => {
  const env = { environments: [{ name: "e", env: { DBT_STAMP: "{{ select cast(random() as text) }}" } }] };
  const stamped = "select '{{ env_var('DBT_STAMP') }}' as stamp, {{ var('n') }} as n";
  const steps = ["run -s first", "run -s other", "run -s last result:error --state target"];
  const shop = site({
    ...job({ steps, environment: "e" }),
    "env.yml": { env_config: env },
    "models/first.sql": stamped,
    "models/last.sql": stamped,
    "models/other.sql": "select * from nowhere",
  });
  await shop.run(splitWords("job run nightly --vars '{n: 7}'"), { DBT_TARGET: "prod" });
  expect((await shop.run("job retry nightly --target dev")).stderr).toContain("No run of nightly had --target dev");
  expect((await shop.run("job retry nightly --waive x")).code).toBe(2);
  shop.write(job({ steps: ["run -s customers", ...steps.slice(1)], environment: "e" }));
  expect((await shop.run("job retry nightly")).stderr).toContain("Step 4 of nightly has changed");
  shop.write({ ...job({ steps, environment: "e" }), "models/other.sql": "select {{ var('n') }} as n" });
  await shop.ok("job retry nightly");
  expect(await shop.rows("prod.last")).toEqual(await shop.rows("prod.first"));
  expect(await shop.rows("prod.other")).toEqual([[7]]);
});

test("a step that defers to an import goes on in the retry's own copy", async () => {
  const steps = ["build -s state:modified --state imports/state --defer"];
  const jobs = [
    { name: "nightly", steps: ["build -t prod"] },
    { name: "check", steps, imports: ["last-success:nightly=state"] },
  ];
  const shop = site({ "jobs.yml": { jobs } });
  await shop.ok("job run nightly");
  shop.write({ "models/bookings.sql": "select absent from {{ ref('customers') }}" });
  expect((await shop.run("job run check")).code).toBe(1);
  shop.write({ "models/bookings.sql": "select id + 4 as total from {{ ref('customers') }}" });
  await shop.ok("job retry check");
  expect(await shop.rows("bookings")).toEqual([[5]]);
});

test("vars that hold a secret are not kept, and a retry asks for them", async () => {
  const shop = site({ ...job({ steps: ["run -s other"] }), "models/other.sql": "select * from nowhere" });
  const [env, vars] = [{ DBT_ENV_SECRET_KEY: "sesame-4711" }, "--vars '{key: sesame-4711}'"];
  await shop.run(splitWords(`job run nightly ${vars}`), env);
  shop.write({ "models/other.sql": "select length('{{ var('key') }}') as n" });
  expect((await shop.run("job retry nightly", env)).stderr).toContain("Give them again");
  const home = join(shop.dir, ".whorl");
  const files = readdirSync(home, { recursive: true }).map((path) => join(home, String(path)));
  expect(files.filter((path) => statSync(path).isFile() && readFileSync(path).includes("sesame"))).toEqual([]);
  await shop.ok(splitWords(`job retry nightly ${vars}`), env);
  expect(await shop.rows("other")).toEqual([[11]]);
});

test("an error is tried again without what had finished, and nobody is woken", async () => {
  const hook = await listen();
  const shop = site({
    ...job({ steps: ["build -s counter flaky doubt"], retries: 1, retry_delay: 1, notify: [{ webhook: hook.url }] }),
    "models/counter.sql": COUNTER,
    "tests/doubt.sql": "{{ config(severity='warn') }} select 1 as n",
    "models/flaky.yml": { tasks: [{ name: "flaky", script: "flaky.js" }] },
    "flaky.js": `import { existsSync, writeFileSync } from "node:fs";
      export default () => {
        if (existsSync("tried")) return;
        writeFileSync("tried", "");
        throw new Error("The line is down.");
      };`,
  });
  expect((await shop.ok("job run nightly")).output).toMatch(
    /The line is down.*Retry 1 of 1.*Audits that warned: doubt/s,
  );
  expect([(await shop.rows("counter")).length, shop.nodesOf(1), hook.bodies]).toEqual([1, ["flaky"], []]);
  expect(existsSync(join(shop.dir, "tried"))).toBe(true);

  shop.write({ "flaky.js": "export default () => { throw new Error('Row 4711 is odd.'); };" });
  expect((await shop.run("job run nightly")).output.match(/Retry \d/g)).toEqual(["Retry 1"]);
  expect(hook.bodies).toMatchObject([{ text: expect.stringContaining("\nFailed: flaky\n") }]);
  expect(JSON.stringify(hook.bodies)).not.toContain("is odd");
});

test("a source past error_after makes the run a warning, which still counts as a success", async () => {
  const [warn, success, error] = [await listen(), await listen(), await listen()];
  const notify = Object.entries({ warn, success, error }).map(([on, { url }]) => ({ on, webhook: url }));
  const config = { loaded_at_field: "at", freshness: { error_after: { count: 1, period: "day" } } };
  const shop = site({
    ...job({ steps: ["run -s other"], source_freshness: true, notify }),
    "models/sources.yml": {
      sources: [{ name: "raw", schema: "main", tables: [{ name: "feed", config }] }],
      exposures: [
        { name: "board", type: "dashboard", owner: { name: "Sales" }, depends_on: ["source('raw', 'feed')"] },
      ],
    },
  });
  await shop.sql("create table feed as select datetime('now', '-84 hours') as at");
  await shop.ok("job run nightly");
  expect(warn.bodies[0].text.split("\n").slice(0, 3)).toEqual([
    "Job nightly, run 1: Warning. 1 source is stale.",
    "Sources past error_after: raw.feed (3 days old)",
    "Affected exposures: board (owner: Sales)",
  ]);
  await shop.sql("update feed set at = datetime('now')");
  await shop.ok("job run nightly");
  const statuses = [warn, success, error].map(({ bodies }) => bodies.map(({ status }) => status));
  expect(statuses).toEqual([["warn"], ["success", "success"], []]);
  expect((await shop.ok("runs --status warn")).stdout).toMatch(/^ID.*\n1 +nightly +job +Warning.*\n$/);
});

test("a deployed project's run tells how to see its bad rows", async () => {
  const shop = site({ ...AUDITED, ...job({ project: "shop", steps: ["build -s prices -t prod"] }) });
  await shop.ok("project deploy shop");
  shop.write({ "models/prices.yml": null });
  const { output } = await shop.run("job run nightly");
  expect((await shop.ok(commandTo(output, "see the bad rows"))).stdout).toContain("plum");
});

test("the command for the bad rows names the target of the step that failed, and the alert its home", async () => {
  const hook = await listen();
  const steps = ["run -s other -t dev", "build -s prices"];
  const shop = site({ ...AUDITED, ...job({ steps, notify: [{ webhook: hook.url }] }) });
  await shop.run("job run nightly", { DBT_TARGET: "prod" });
  const [{ text }] = hook.bodies;
  expect(commandTo(text, "see the bad rows").slice(-2)).toEqual(["--target", "prod"]);
  expect(text).toMatch(/with WHORL_HOME=.*\.whorl"?:/);
});

test("a warning outlasts a later compile, and a retry", async () => {
  const shop = site({
    ...job({ steps: ["test -s doubt", "compile", "run -s other"] }),
    "tests/doubt.sql": "{{ config(severity='warn') }} select 1 as n",
    "models/other.sql": "select * from nowhere",
  });
  await shop.run("job run nightly");
  shop.write({ "models/other.sql": "select 1 as n" });
  expect((await shop.ok("job retry nightly")).output).toMatch(/Warning in .*1 audit warned/);
});

test.each([
  ["only a hook failed", "build -s counter", { "on-run-end": ["select * from nowhere"] }],
  ["it wrote no results", "build -s counter prices --no-write-json", {}],
])("`retries` builds nothing twice where %s", async (_, step, config) => {
  const shop = site({
    ...AUDITED,
    ...job({ steps: [step], retries: 1, retry_delay: 1 }),
    "models/counter.sql": COUNTER,
    "dbt_project.yml": { name: "shop", profile: "shop", ...config },
  });
  expect((await shop.run("job run nightly")).output).toContain("is not tried again");
  expect(await shop.rows("counter")).toHaveLength(1);
});

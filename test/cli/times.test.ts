// Each result's times are its own. The slow audits only make a mistake plain: nothing here needs them to take any given time.
import { describe, expect, test } from "vitest";
import { at, fed, incremental } from "../history/support.ts";
import { engines, isSlow } from "../support/engines.ts";
import { project } from "../support/project.ts";
import { table } from "./support.ts";

const DIGITS = `(${Array.from({ length: 10 }, (_, n) => `select ${n} as n`).join(" union all ")})`;
const MANY = [..."abcdef"].map((name) => `${DIGITS} ${name}`).join(" cross join ");
const SLOW = {
  "macros/slow.sql": `{% test slow(model) %}
    select t.id from {{ model }} t cross join ${MANY} where (t.id + a.n * b.n + c.n * d.n + e.n * f.n) % 1000 = 999
  {% endtest %}`,
};

const milliseconds = (result) => Math.round(result.execution_time * 1000);
const start = (result) => Date.parse(result.timing[0].started_at);
const end = (result) => Date.parse(result.timing.at(-1).completed_at);

/** One worker does one thing at a time, so what is counted twice does not fit between the first start and the last end. */
function expectNoOverlap(results) {
  const total = results.reduce((sum, result) => sum + milliseconds(result), 0);
  expect(total).toBeLessThanOrEqual(Math.max(...results.map(end)) - Math.min(...results.map(start)));
}

describe.skipIf(engines.some(isSlow)).each(engines)("times on %s", (engine) => {
  test("a cursor model's time leaves out the audits of its batches", async () => {
    const files = {
      ...SLOW,
      "models/m.sql": incremental({ cursor: "seen", batch_size: "1d" }),
      "models/m.yml": {
        models: [{ name: "m", data_tests: [{ slow: { name: "slow", config: { audit_delta: true } } }] }],
      },
    };
    const hook = "{% for each in results %}{{ print(each.node.name ~ ' took ' ~ each.execution_time) }}{% endfor %}";
    const p = await fed(engine, "id integer, seen timestamp", files, { config: { "on-run-end": hook } });
    await p.add([1, at(1)], [2, at(2)], [3, at(3)]);
    const { results, stdout } = await p.ok("build --threads 1");
    expectNoOverlap([results.m, results.slow]);
    expect(Number(/m took (\S+)/.exec(stdout)?.[1])).toBe(results.m.execution_time);
    expect(start(results.slow)).toBeLessThanOrEqual(end(results.m));
    for (const [name, line] of [
      ["m", / m .*OK +([\d.]+)s/],
      ["slow", /audit \(f\) slow.*PASS +([\d.]+)s/],
    ] as const)
      expect(line.exec(stdout)?.[1]).toBe((milliseconds(results[name]) / 1000).toFixed(2));
  });

  test("hooks, unit tests and audits have their own times, which audits in one statement share", async () => {
    const alone = (name: string) => ({ slow: { name, config: { fail_calc: "count(id)" } } });
    const columns = [{ name: "id", data_tests: ["unique", "not_null"] }];
    const p = project({
      engine,
      config: { "on-run-start": `select count(*) from ${MANY}` },
      files: {
        ...SLOW,
        "models/m.sql": table("select 1 as id"),
        "models/m.yml": {
          models: [{ name: "m", columns, data_tests: [alone("first"), alone("second")] }],
          unit_tests: [{ name: "one", model: "m", given: [], expect: { rows: [{ id: 1 }] } }],
        },
      },
    });
    const { not_null_m_id: sharing, ...others } = (await p.ok("build --threads 1")).results;
    expect(Object.keys(others)).toHaveLength(6);
    expectNoOverlap(Object.values(others));
    expect(end(sharing)).toBe(end(others.unique_m_id));
  });
});

// `protected: true`: what would lose a target's rows needs `--yes`, or an answer on a terminal.
import { PassThrough, Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { fed, incremental } from "../history/support.ts";
import { usualEngines } from "../support/engines.ts";
import { main } from "../support/project.ts";

const REFUSED = { code: 2, stderr: expect.stringMatching(/is protected.*--yes/s) };

/** Its ledger holds a row that the feed has lost. */
async function guarded(engine: string, value: unknown = true, config = {}) {
  const files = { "models/ledger.sql": incremental({}), "models/plain.sql": "select 1 as id" };
  const p = await fed(engine, "id integer", files, { profile: { protected: value }, config });
  await p.add([1]);
  await p.ok("build --full-refresh");
  await p.set([2]);
  return p;
}

describe.each(usualEngines)("on %s", (engine) => {
  test("a full refresh that would discard history is refused before anything is written", async () => {
    const p = await guarded(engine);
    const hook = "create table {{ api.Relation.create(target.database, target.schema, 'trace') }} as select 1 as id";
    await p.ok("build --full-refresh -s plain");
    p.write({ "dbt_project.yml": { name: "shop", profile: "shop", "on-run-start": hook } });
    const refused = await p.run("run --full-refresh");
    expect(refused).toMatchObject(REFUSED);
    expect(refused.stderr).toContain("ledger (1 row)");
    expect(await p.contents(["ledger", "trace"])).toEqual({ ledger: [[1]], trace: null });
    await p.ok("build --full-refresh --yes");
    expect(await p.contents(["ledger", "trace"])).toEqual({ ledger: [[2]], trace: [[1]] });
  });
});

test("clone, prune --all, a retry, a stale upstream and a renamed model need --yes too", async () => {
  const p = await guarded("sqlite");
  expect(await p.run("clone --target prod --from dev")).toMatchObject(REFUSED);
  expect(await p.run("build --target prod --defer-to dev --clone-incrementals")).toMatchObject(REFUSED);
  expect(await p.contents(["prod.ledger"])).toEqual({ "prod.ledger": null });
  await p.ok("clone --target prod --from dev --yes");
  expect(await p.run("prune --all --target prod")).toMatchObject(REFUSED);
  expect(await p.ids("prod.ledger")).toEqual([1]);
  await p.ok("prune --all --target prod --yes");
  expect(await p.contents(["prod.ledger"])).toEqual({ "prod.ledger": null });

  p.write({ "models/plain.sql": "select * from {{ ref('ledger') }}" });
  expect(await p.run("build -s plain --full-refresh --include-stale-upstreams")).toMatchObject(REFUSED);
  p.write({ "models/ledger.sql": incremental({}, "select id from nowhere") });
  expect((await p.run("build --full-refresh --yes")).code).toBe(1);
  p.write({ "models/ledger.sql": incremental({}) });
  expect(await p.run("retry")).toMatchObject(REFUSED);
  expect(await p.ids("ledger")).toEqual([1]);
  await p.ok("retry --yes");
  expect(await p.ids("ledger")).toEqual([2]);

  p.write({ "models/ledger.sql": null, "models/plain.sql": null });
  p.write({ "models/journal.sql": incremental({ renamed_from: "ledger" }) });
  expect(await p.run("build --full-refresh")).toMatchObject(REFUSED);
  expect(await p.contents(["journal"])).toEqual({ journal: null });
});

test("it may come from a variable, and a value that is neither true nor false is an error", async () => {
  const p = await guarded("sqlite", "{{ env_var('GUARD', 'True') }}");
  expect(await p.run("build", { DBT_FULL_REFRESH: "1" })).toMatchObject(REFUSED);
  expect((await p.run("build -f", { GUARD: "ture" })).stderr).toContain("'protected' must be true or false");
  expect(await p.ids("ledger")).toEqual([1]);
  await p.ok("build -f", { GUARD: "false" });
  expect(await p.ids("ledger")).toEqual([2]);
});

test("a terminal is asked, and only a yes goes on", async () => {
  const p = await guarded("sqlite");
  const answering = async (args: string, typed: string) => {
    const screen = new PassThrough({ highWaterMark: 2 ** 20 });
    const host = {
      cwd: p.dir,
      env: {},
      stdout: screen,
      stderr: screen,
      self: [],
      signal: new AbortController().signal,
    };
    const code = await main(args.split(" "), { ...host, terminal: () => Readable.from([typed]) });
    expect(String(screen.read())).toContain("Go on? [y/N]");
    return [code, (await p.contents(["ledger"])).ledger];
  };
  expect(await answering("build -f", "\n")).toEqual([2, [[1]]]);
  expect(await answering("build -f", "")).toEqual([2, [[1]]]);
  expect(await answering("build -f", "Y\n")).toEqual([0, [[2]]]);
  expect(await answering("prune --all --yes", "no\n")).toEqual([2, [[2]]]);
  expect(await answering("prune --all", "yes\n")).toEqual([0, null]);
});

// dbt-postgres's profile, lost connections, poolers, and what an unchanged build costs.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { engines, servers } from "../support/engines.ts";
import { missing } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { table } from "../support/shop.ts";
import { client, until } from "./clients.ts";
import { folder, open } from "./warehouse.ts";

const engine = "postgres";

/** Stands in front of the server, and counts its "ready for query" messages. The first read of records waits for `beforeRecords`. */
async function relay() {
  const { host, postgres } = servers();
  const seen = { roundTrips: 0, refusals: 0, beforeRecords: undefined };
  const server = createServer((near) => {
    if (seen.refusals-- > 0) return void near.destroy();
    const far = connect(postgres.port, host).on("data", (chunk) => {
      seen.roundTrips += chunk.toString("latin1").split("Z\0\0\0\x05").length - 1;
    });
    for (const socket of [near, far]) socket.on("error", () => {});
    async function* delayed(chunks) {
      for await (const chunk of chunks) {
        const work = chunk.includes('"tops"') && seen.beforeRecords;
        if (work) seen.beforeRecords = undefined;
        if (work) await work();
        yield chunk;
      }
    }
    pipeline(near, delayed, far, () => {});
    far.pipe(near);
  }).listen(0, host);
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { seen, port: server.address().port };
}

describe.runIf(engines.includes(engine))("postgres", () => {
  test("sslmode means what it does in libpq", async () => {
    const { certificate: sslrootcert } = servers();
    const isEncrypted = async (profile) =>
      (await (await open(engine, { profile })).rows("select ssl from pg_stat_ssl where pid = pg_backend_pid()"))[0][0];
    expect(await isEncrypted({ sslmode: "disable" })).toBe(false);
    for (const sslmode of [null, "require"]) expect(await isEncrypted({ sslmode })).toBe(true);
    expect(await isEncrypted({ sslmode: "verify-full", sslrootcert })).toBe(true);
    expect(await isEncrypted({ sslmode: "verify-ca", sslrootcert, host: "localhost" })).toBe(true);
    await expect(isEncrypted({ sslmode: "verify-full", sslrootcert, host: "localhost" })).rejects.toThrow(
      "does not match",
    );
    await expect(isEncrypted({ sslmode: "verify-full" })).rejects.toThrow("self-signed");
    await expect(isEncrypted({ sslmode: "on" })).rejects.toMatchObject({ code: "BAD_PROFILE" });
    await expect(isEncrypted({ sslmode: null, password: "wrong" })).rejects.toThrow("password authentication failed");
    await expect(isEncrypted({ sslmode: "verify-ca" })).rejects.toMatchObject({ code: "BAD_PROFILE" });
    await expect(isEncrypted({ sslmode: null, sslrootcert: "system" })).rejects.toThrow("self-signed");

    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("PGSSLMODE", "verify-full");
    await expect(isEncrypted({ sslmode: null })).rejects.toThrow("self-signed");
    vi.stubEnv("HOME", folder());
    cpSync(sslrootcert, join(homedir(), ".postgresql/root.crt"));
    expect(await isEncrypted({ sslmode: null })).toBe(true);
  });

  test("a certificate is refused once the revocation list names it", async () => {
    const { certificate: sslrootcert, key } = servers();
    const cwd = folder();
    writeFileSync(join(cwd, "index"), "");
    writeFileSync(join(cwd, "ca.cnf"), "[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n");
    const signer = ["ca", "-config", "ca.cnf", "-cert", sslrootcert, "-keyfile", key, "-crldays", "1"];
    const sign = (...args) => execFileSync("openssl", [...signer, ...args], { cwd, stdio: "pipe" });
    const profile = { sslmode: "verify-full", sslrootcert, sslcrl: join(cwd, "root.crl") };
    const ask = async () => (await open(engine, { profile })).rows("select 1");

    sign("-gencrl", "-out", profile.sslcrl);
    expect(await ask()).toEqual([[1]]);
    sign("-revoke", sslrootcert);
    sign("-gencrl", "-out", profile.sslcrl);
    await expect(ask()).rejects.toThrow("revoked");
  });

  test("role owns what is built, and search_path finds bare names, whose changes are seen", async () => {
    const p = project({ engine, files: { "models/t.sql": table("select n from bare") } });
    const analyst = await client(p, { user: "analyst" });
    await analyst(`create schema ${p.schemas.dev}; create table @bare as select 1 as n`);
    const dev = {
      ...p.outputs.dev,
      user: "admin",
      role: "analyst",
      search_path: `nowhere, ${p.schemas.dev}`,
      port: `${p.outputs.dev.port}`,
    };
    p.write({ "profiles.yml": { shop: { target: "dev", outputs: { dev } } } });
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await analyst("update @bare set n = 2");
    await p.ok("build");
    expect(await analyst("select n, relowner::regrole from @t, pg_class where oid = '@t'::regclass")).toEqual([
      [2, "analyst"],
    ]);
  });

  test("a second user of a schema is told what to be granted, and then builds", async () => {
    const p = project({
      engine,
      files: { "models/a.sql": table("select 1 as n"), "models/b.sql": table("select 2 as n") },
    });
    await p.ok("build -s a");
    await p.sql(`grant usage, create on schema ${p.schemas.dev} to analyst`);
    p.write({ "profiles.yml": { shop: { target: "dev", outputs: { dev: { ...p.outputs.dev, user: "analyst" } } } } });
    expect((await p.run("build -s b")).output).toContain("needs select, insert and delete");
    await p.sql("grant select, insert, delete on @_whorl_fingerprints to analyst");
    expect((await p.ok("build -s b")).ran).toEqual(["b"]);
  });

  test("what another build commits between the reads of the catalog and of the records is not built again", async () => {
    const p = project({ engine, files: { "models/t.sql": table("select 1 as n") } });
    await p.ok("build");
    p.write({ "models/t.sql": table("select 2 as n") });
    const { seen, port } = await relay();
    seen.beforeRecords = () => p.ok("build --target-path other");
    const outputs = { dev: p.outputs.dev, late: { ...p.outputs.dev, port } };
    p.write({ "profiles.yml": { shop: { target: "dev", outputs } } });
    expect((await p.ok("build -t late")).ran).toEqual([]);
    expect(await p.sql("select n, count(*) from @t, @_whorl_fingerprints group by n")).toEqual([[2, 2]]);
  });

  test("names that are not quoted are folded, and still skipped", async () => {
    const files = {
      "models/Mixed.sql": table("select 1 as n", "schema='Upper'"),
      "models/Reader.sql": "select n from {{ ref('Mixed') }}",
    };
    const p = project({ engine, files, config: { quoting: { schema: false, identifier: false } } });
    await p.ok("build");
    expect((await p.ok("build")).ran).toEqual([]);
    await p.ok("build --force");
    expect(await p.sql(`select * from ${p.schemas.dev}_upper.mixed`)).toEqual([[1]]);
  });

  test("a connection that is lost fails its node clearly; the others go on, and retry finishes", async () => {
    const hook = "post_hook=\"{{ 'select pg_terminate_backend(pg_backend_pid())' if env_var('CUT', '') }}\"";
    const files = {
      "models/below.sql": table("select n from {{ ref('cut') }}"),
      "models/other.sql": table("select 1 as n"),
    };
    const p = project({ engine, files: { ...files, "models/cut.sql": table("select 1 as n") } });
    await p.ok("build");
    p.write({ "models/cut.sql": table("select 2 as n", hook) });
    const { code, outcomes, output } = await p.run("build --force", { CUT: "1" });
    expect({ code, outcomes }).toEqual({ code: 1, outcomes: { cut: "error", below: "skipped", other: "success" } });
    expect(output).toMatch(/connection to PostgreSQL .* was lost.*\n +hint .*\n +to retry +whorl retry\n/);
    expect(await p.rows("cut")).toEqual([[1]]);
    expect((await p.ok("retry")).ran).toEqual(["below", "cut"]);
    expect(await p.rows("below")).toEqual([[2]]);
  });

  test("an idle connection is opened again with its settings, but not while it held a lock", async () => {
    const [{ session, rows, at }, other] = [await open(engine), await open(engine)];
    const cut = async () =>
      other.rows(`select pg_terminate_backend(${(await rows("select pg_backend_pid()"))[0]}, 10000)`);
    await rows("set timezone = 'Asia/Tokyo'");
    await cut();
    expect((await session.ambient()).settings.TimeZone).toBe("Asia/Tokyo");
    await session.lock([at("t")]);
    await cut();
    await expect(session.ambient()).rejects.toMatchObject({ code: "CONNECTION_LOST" });
  });

  test("connecting is tried again as often as `retries` says", async () => {
    const { seen, port } = await relay();
    seen.refusals = 2;
    await expect(open(engine, { profile: { port, retries: 1 } })).rejects.toMatchObject({ code: "CONNECTION_FAILED" });
    seen.refusals = 1;
    expect(await (await open(engine, { profile: { port, retries: 1 } })).rows("select 1")).toEqual([[1]]);
  });

  test("an unchanged build makes the same few round trips, however many nodes and sources there are", async () => {
    const { seen, port } = await relay();
    const tripsFor = async (count: number) => {
      const names = Array.from({ length: count }, (_, at) => `n${at}`);
      const files = Object.fromEntries(
        names.flatMap((name) => [
          [`models/v_${name}.sql`, `select * from {{ source('raw', '${name}') }}`],
          [`models/t_${name}.sql`, table(`select * from {{ ref('v_${name}') }}`)],
        ]),
      );
      const tables = names.map((name) => ({ name, columns: [{ name: "id", data_tests: ["unique"] }] }));
      files["models/raw.yml"] = { sources: [{ name: "raw", schema: "{{ target.schema }}", tables }] };
      const p = project({ engine, files, profile: { port } });
      await p.sql(...names.map((name) => `create table @${name} as select 1 as id`));
      await p.ok("build");
      seen.roundTrips = 0;
      expect((await p.ok("build")).ran).toEqual([]);
      return seen.roundTrips;
    };
    const few = await tripsFor(1);
    // Where another test has ended a transaction meanwhile, the sources and the tables are each scanned together, in two.
    expect(await tripsFor(8)).toBeLessThanOrEqual(few + 4);
    expect(few).toBeLessThan(10);
  });

  test.for([
    { materialized: "table", usual: 11 },
    { materialized: "view", usual: 9 },
  ])("a new $materialized with an audit takes about $usual round trips", async ({ materialized, usual }) => {
    const { seen, port } = await relay();
    const tripsFor = async (count: number) => {
      const names = Array.from({ length: count }, (_, at) => `n${at}`);
      const sql = `{{ config(materialized='${materialized}') }} select * from {{ ref('ids') }}`;
      const models = names.map((name) => ({ name, columns: [{ name: "id", data_tests: ["not_null"] }] }));
      const files = Object.fromEntries(names.map((name) => [`models/${name}.sql`, sql]));
      const others = { "seeds/ids.csv": "id\n1\n", "models/schema.yml": { models } };
      const p = project({ engine, files: { ...files, ...others }, profile: { port, threads: 1 } });
      seen.roundTrips = 0;
      await p.ok("build");
      return seen.roundTrips;
    };
    const few = await tripsFor(1);
    // While another test is at work on the server, each model may scan the seed before it is built and after, in two trips each.
    expect((await tripsFor(6)) - few).toBeLessThanOrEqual(5 * (usual + 4));
  });

  test("a transaction holds what follows a refused first statement, and a refused read leaves it usable", async () => {
    const { session, rows, at, entry } = await open(engine);
    await session.begin();
    expect(await session.observe([at("absent")])).toEqual([]);
    await expect(rows("selec 1")).rejects.toThrow(/syntax error/);
    await rows("create table @t as select 1 as id");
    expect(await session.observe([at("absent")])).toEqual([]);
    expect(await rows("select id from @t")).toEqual([[1]]);
    await session.rollback();
    expect(await entry("t")).toBeUndefined();
  });

  test("a hook may deallocate what whorl has prepared", async () => {
    const hook = "post_hook='deallocate all'";
    const p = project({ engine, files: { "models/t.sql": table("select 1 as n", hook) } });
    await p.ok("build");
    expect((await p.ok("build --force")).ran).toEqual(["t"]);
  });

  test("behind a transaction pooler, locks still keep builds apart and are given back", async ({ skip }) => {
    const port = servers().postgres.poolerPort ?? missing("PgBouncer", skip);
    const first = await open(engine, { profile: { port } });
    const second = await open(engine, { dir: first.dir, profile: { port } });
    const unlock = await first.session.lock([first.at("t")]);
    const waiting = second.session.lock([second.at("t")]);
    await until(() => second.logs.some((text) => text.startsWith("Waiting for whorl")));
    await unlock();
    await (await waiting)();
    const p = project({ engine, profile: { port, threads: 4 }, from: "examples/bookshop" });
    await p.ok("build");
    // Behind a pooler, whorl takes its other threads for other clients, and may then doubt an input and build once more.
    await p.ok("build --threads 1");
    expect((await p.ok("build --threads 1")).outcomes.orders).toBe("UNCHANGED");
  });
});

// What a build prints and logs.
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { main, project } from "../support/project.ts";
import { table } from "./support.ts";

const ESCAPE = "\u001b";
const FILES = {
  "seeds/kinds.csv": "id\n1\n2\n",
  "models/m.sql": table("select id * {{ var('n', 1) }} as id from {{ ref('kinds') }}"),
  "models/after.sql": "select * from {{ ref('m') }}",
  "models/m.yml": { models: [{ name: "m", columns: [{ name: "id", data_tests: ["unique"] }] }] },
};
const shop = (files = {}) => project({ engine: "sqlite", files: { ...FILES, ...files } });
const timeless = (text: string) => text.replace(/\d+\.\d\ds/g, "0.00s");

test("numbers the nodes, puts their checks beneath, and ends with a tally", async () => {
  const p = shop();
  const lines = timeless((await p.ok("build")).stdout).split("\n");
  expect(lines.map((line) => line.replace(/ {2}new$/, ""))).toEqual([
    "Execution  whorl build  (concurrency: 1)",
    "",
    "    1/3  seed      kinds                                                 OK        0.00s  2 rows",
    "    2/3  table     m                                                     OK        0.00s  2 rows",
    "           audit     unique (id)                                         PASS      0.00s",
    "    3/3  view      after                                                 OK        0.00s",
    "",
    "Completed successfully.",
    "PASS=4  WARN=0  FAIL=0  SKIP=0  UNCHANGED=0  TOTAL=4  (0.00s)",
    "Done. PASS=4 WARN=0 ERROR=0 SKIP=0 NO-OP=0 TOTAL=4",
    "",
  ]);
  expect((await p.ok(["build", "--vars", "{n: 2}"])).stdout).toMatch(/ m +OK .*var n: 1 → 2/);
});

test("a mostly unchanged build is a few lines, unless it is verbose", async () => {
  const p = shop(
    Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`models/v${at}.sql`, `select ${at} as id`])),
  );
  await p.ok("build");
  p.write({ "models/v7.sql": "select 70 as id" });
  const { stdout } = await p.ok("build");
  expect(stdout.split("\n").length).toBeLessThan(11);
  expect(stdout).toMatch(/v7 +OK.*Unchanged, so not run: .* and 57 more\..*PASS=1 .*UNCHANGED=63 /s);
  p.write({ "models/v7.sql": "select 71 as id" });
  const verbose = (await p.ok("build -v")).stdout;
  expect(verbose).toMatch(/v8 +UNCHANGED/);
  expect(verbose).toContain("select 71 as id");
  expect((await p.ok("build --verbose")).stdout).toMatch(/v8 +UNCHANGED/);
});

test("a failure gives the node, phase, place, kept table and a command for the bad rows, and their query on request", async () => {
  const p = shop({ "seeds/kinds.csv": "id\n1\n1\n2\n" });
  const { stdout, code } = await p.run("build");
  expect(code).toBe(1);
  expect(stdout).toMatch(/ m +WITHHELD.*\n +audit +unique \(id\) +FAIL +[\d.]+s +1 row\n.* after +SKIP +blocked by m/);
  expect(stdout).toMatch(/Withheld table m\n +phase +audit\n +at +models\/m\.sql\n.*kept +\S*_whorl_/s);
  expect(stdout).toContain("  bad rows  whorl show --failures unique_m_id\n");
  expect(stdout).not.toContain("select");
  expect(p.read("logs/whorl.log")).toMatch(/The bad rows of test\.shop\.unique_m_id\.\w+: select/);
  const query = /\n {2}query +(.*(?:\n {12}.*|\n(?=\n {12}))*)/.exec((await p.run("build -v")).stdout)?.[1];
  expect((await p.sql(query))[0]).toContain(1);
  expect(stdout).toContain("PASS=1  WARN=0  FAIL=2  SKIP=1");
});

test("a step of a job offers no command to paste, since it runs in a copy of the project", async () => {
  const p = shop({ "seeds/kinds.csv": "id\n1\n1\n2\n" });
  expect((await p.run("build")).output).toContain("whorl retry --waive unique_m_id\n");
  const { output } = await p.run("build", { WHORL_STEP: "1" });
  expect(output).toContain("Withheld, because unique_m_id failed");
  expect(output).not.toMatch(/whorl (retry|show)/);
  const interrupted = await p.run("build", { WHORL_STEP: "1" }, AbortSignal.abort());
  expect(interrupted.output).toContain("Interrupted.\n");
});

test("--quiet prints only failures, and the log file has the rest", async () => {
  const p = shop();
  expect((await p.ok("build -q --log-path elsewhere")).output).toBe("");
  expect(p.read("elsewhere/whorl.log")).toMatch(/On model\.shop\.m: .*Completed successfully/s);
  p.write({ "models/m.sql": "select\n  nope from {{ ref('kinds') }}" });
  const { output } = await p.run("build", { DBT_QUIET: "1" });
  expect(output).toMatch(/^Error in view m\n.*models\/m\.sql.*nope/s);
  expect(output).not.toContain("PASS=");
});

test("--log-format json gives dbt's events for every node, unchanged or not", async () => {
  const p = shop();
  await p.ok("build");
  const { stdout, stderr } = await p.ok("build --log-format json --debug");
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const results = events.filter(({ info }) => /^Log\w+Result$/.test(info.name));
  expect(results.map(({ info, data }) => [info.name, data.node_info.node_name, data.node_info.node_status])).toEqual([
    ["LogSeedResult", "kinds", "success"],
    ["LogModelResult", "m", "success"],
    ["LogTestResult", "unique_m_id", "pass"],
    ["LogModelResult", "after", "success"],
  ]);
  expect(events.filter(({ info }) => info.name === "NodeFinished")).toHaveLength(4);
  expect(stderr).toBe("");
});

test("a terminal gets colour and a spinner, unless NO_COLOR is set", async () => {
  const p = shop();
  const onTerminal = async (env: object) => {
    let [text, redraws] = ["", 0];
    const drawing = { isTTY: true, columns: 100, cursorTo() {}, moveCursor() {}, clearLine: () => redraws++ };
    const stdout = Object.assign(new PassThrough(), drawing).on("data", (chunk) => (text += chunk));
    await main(["build", "--force"], {
      cwd: p.dir,
      env,
      stdout,
      stderr: stdout,
      self: [],
      signal: new AbortController().signal,
    });
    expect(text).not.toContain("Done.");
    return { coloured: text.includes(`${ESCAPE}[32mOK`), spun: redraws > 0, plain: !text.includes(ESCAPE) };
  };
  expect(await onTerminal({})).toEqual({ coloured: true, spun: true, plain: false });
  expect(await onTerminal({ NO_COLOR: "1" })).toEqual({ coloured: false, spun: false, plain: true });
});

test("an interrupt cancels the running statement, writes the results, and leaves retry able to go on", async () => {
  const endless =
    "{{ log('underway', info=true) if execute }} select sum(a.range * b.range) as id from range(1000000) a, range(1000000) b, {{ ref('kinds') }}";
  const p = project({ engine: "duckdb", files: { ...FILES, "models/m.sql": table(endless) } });
  const interruption = new AbortController();
  const stdout = new PassThrough().on("data", (chunk) => {
    if (String(chunk).includes("underway")) setTimeout(() => interruption.abort(), 200);
  });
  expect(
    await main(["build"], { cwd: p.dir, env: {}, stdout, stderr: stdout, self: [], signal: interruption.signal }),
  ).toBe(2);
  p.write(FILES);
  expect((await p.ok("retry")).outcomes).toEqual({ m: "success", unique_m_id: "pass", after: "success" });
});

test.each(["build --defer prod", "build --defer=prod", "build --defer", "ls -s state:modified"])(
  "%s points to --defer-to",
  async (args) => {
    const { code, stderr } = await shop().run(args);
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining(`--defer-to ${args.includes("prod") ? "prod" : "TARGET"}`),
    ]);
  },
);

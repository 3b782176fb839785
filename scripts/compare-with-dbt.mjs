// Builds a project with whorl, and compares the outcome with a record of what dbt made of it on DuckDB.
// Usage: node scripts/compare-with-dbt.mjs CHECKOUT RECORD.json     (docs/compatibility.md describes the record)
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";

const [checkout, recordFile] = process.argv.slice(2);
if (!recordFile) {
  console.error("Usage: node scripts/compare-with-dbt.mjs CHECKOUT RECORD.json");
  process.exit(2);
}
const record = JSON.parse(readFileSync(recordFile, "utf8"));
const projectDir = resolve(checkout, record.project_dir);
const bin = fileURLToPath(new URL("../bin/whorl.cjs", import.meta.url));
const scratch = mkdtempSync(resolve(tmpdir(), "whorl-compare-"));
const [profile] = Object.values(record.profile);
const output = profile.outputs[profile.target];
output.path = join(scratch, basename(output.path));
writeFileSync(join(scratch, "profiles.yml"), JSON.stringify(record.profile));

function whorl(args) {
  const resultsFile = join(scratch, "target/run_results.json");
  rmSync(resultsFile, { force: true });
  const places = ["--profiles-dir", scratch, "--target-path", join(scratch, "target"), "--log-path", scratch];
  const started = Date.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args, ...places], {
    cwd: projectDir,
    env: { ...process.env, ...record.env, TZ: "UTC" },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  console.log(`whorl ${args.join(" ")}: exit code ${status}, ${(Date.now() - started) / 1000} s`);
  if (status === 2 && !existsSync(resultsFile)) console.log(stdout + stderr);
  return {
    status,
    stdout,
    results: existsSync(resultsFile) ? JSON.parse(readFileSync(resultsFile, "utf8")).results : [],
  };
}

function statusDifferences(results) {
  const found = new Map(results.map((result) => [result.unique_id, result]));
  return [...new Set([...Object.keys(record.statuses), ...found.keys()])].flatMap((id) => {
    const { status, message, failures } = found.get(id) ?? {};
    if (id in record.unstable_statuses) return [];
    if (status !== record.statuses[id]) return `${id}: ${status}, not ${record.statuses[id]}. ${message ?? ""}`;
    const expected = record.failures[id] ?? failures;
    return failures === expected ? [] : `${id}: ${failures} failures, not ${expected}`;
  });
}

async function relationDifferences() {
  // A view of a file names it by a path from the folder that the commands ran in.
  process.chdir(projectDir);
  const instance = await DuckDBInstance.create(output.path);
  const connection = await instance.connect();
  const query = async (sql, ...values) => (await connection.runAndReadAll(sql, values)).getRows();
  await query("set TimeZone = 'UTC'");
  const differences = [];
  const listed = await query(`select table_schema, table_name, if(table_type = 'VIEW', 'view', 'table')
    from information_schema.tables where not contains(table_name, '_whorl_')`);
  const missing = new Set(Object.keys(record.relations));
  for (const [schema, table, type] of listed) {
    const name = `${schema}.${table}`;
    const expected = record.relations[name];
    if (!missing.delete(name)) {
      differences.push(`${name}: dbt did not make it`);
      continue;
    }
    const columns = await query(
      "select column_name, data_type from duckdb_columns() where schema_name = $1 and table_name = $2 order by column_index",
      schema,
      table,
    );
    const quoted = [schema, table].map((part) => `"${part.replaceAll('"', '""')}"`).join(".");
    const [[rows, digest]] = await query(`select count(*)::integer, md5(coalesce(string_agg(r, chr(10) order by r), ''))
      from (select t::varchar as r from ${quoted} t)`).catch((error) => [[null, error.message]]);
    const found = { type, rows, digest, ...(expected.columns_unstable ? {} : { columns }) };
    for (const [key, value] of Object.entries(found)) {
      const [ours, theirs] = [value, expected[key] ?? value].map((each) => JSON.stringify(each));
      if (ours !== theirs) differences.push(`${name}: ${key} ${ours}, not ${theirs}`);
    }
  }
  connection.closeSync();
  instance.closeSync();
  return [...differences, ...[...missing].map((name) => `${name}: missing`)];
}

/** The record's last build, or else its last run, less the flags that have everything built. */
function secondBuild() {
  const last = (name) => record.commands.findLast(([command]) => command === name);
  const [, ...args] = last("build") ?? last("run") ?? [];
  return args.filter((arg) => !["--full-refresh", "-f", "--force"].includes(arg));
}

function reportSecondBuild() {
  const args = secondBuild();
  const { stdout } = whorl(["plan", ...args, "--output", "json"]);
  const planned = stdout.startsWith("{") ? JSON.parse(stdout).nodes : [];
  const reasons = new Map(planned.map((node) => [node.unique_id, node.reasons.join("; ")]));
  const { results } = whorl(["build", ...args]);
  const again = results.filter(
    ({ status, adapter_response }) => !["skipped", "no-op"].includes(status) && adapter_response.code !== "UNCHANGED",
  );
  console.log(`A second build ran ${again.length} of ${results.length} nodes`);
  for (const { unique_id, status } of again) console.log(`  ${unique_id}: ${status}. ${reasons.get(unique_id) ?? ""}`);
}

try {
  const runs = record.commands.map(whorl);
  const differences = [
    ...runs.flatMap(({ status }, at) =>
      status === record.exit_codes[at]
        ? []
        : `${record.commands[at]}: exit code ${status}, not ${record.exit_codes[at]}`,
    ),
    ...statusDifferences(runs.flatMap(({ results }) => results)),
    ...(await relationDifferences()),
  ];
  const [nodes, relations] = [record.statuses, record.relations].map((each) => Object.keys(each).length);
  console.log(
    [...differences, `${differences.length} differences in ${nodes} nodes, ${relations} relations`].join("\n"),
  );

  reportSecondBuild();
  process.exitCode = differences.length === 0 ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

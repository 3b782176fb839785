import { describeError } from "@whorl/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { joinWords, readCommand, splitWords } from "../src/config/command.ts";
import { readEnvFile, readOverrides } from "../src/config/env-file.ts";
import { readImports } from "../src/config/imports.ts";
import { readSchedule } from "../src/config/schedule.ts";
import { createSite } from "./site.ts";

test.each([
  ["dbt build -s tag:nightly", ["build", "-s", "tag:nightly"]],
  ["--select a b --target dev", ["run", "--select", "a", "b", "--target", "dev"]],
  ["whorl --warn-error --log-format json test", ["test", "--warn-error", "--log-format", "json"]],
  ["dbt --target prod build", ["build", "--target", "prod"]],
  [`run --vars '{"a": "b c"}' -s $HOME *`, ["run", "--vars", '{"a": "b c"}', "-s", "$HOME", "*"]],
  ["run \\\n  -s models\\staging", ["run", "-s", "models\\staging"]],
])("%j is read as words", (text, words) => {
  expect(readCommand(text)).toEqual(words);
});

test("any words survive being joined and split", () => {
  const word = fc.string({ unit: fc.constantFrom(..."ab '\"\\\n;&|>$é") });
  fc.assert(
    fc.property(fc.array(word), (words) => void expect(splitWords(joinWords(words))).toEqual(words)),
    { seed: 10 },
  );
});

test("a cron expression is in UTC unless it has a zone, where it follows summer time", () => {
  const next = (from: string, zone?: string) =>
    new Date(readSchedule("0 3 * * *", zone).next(Date.parse(from))).toISOString();
  expect(next("2030-01-10T03:00:00Z")).toBe("2030-01-11T03:00:00.000Z");
  expect(next("2030-01-10T00:00:00Z", "Europe/Paris")).toBe("2030-01-10T02:00:00.000Z");
  expect(next("2030-07-10T00:00:00Z", "Europe/Paris")).toBe("2030-07-10T01:00:00.000Z");
});

test("values are read as they were typed", async () => {
  const site = await createSite({
    "jobs.yml":
      "\uFEFFjobs:\r\n- name: 007\r\n  steps: build\r\n  dbt_version: 1.10\r\n  notify: [{on: Error, webhook: x}]\r\n",
    "env.yml":
      "env_config:\n  environments:\n  - name: a\n    env: {DBT_A: 1.10, DBT_B: no, DBT_C: 2025-01-02, DBT_D: }",
  });
  expect(await site.jobs()).toMatchObject([{ name: "007", dbtVersion: "1.10.0", notifications: [{ on: ["error"] }] }]);
  const variables = readEnvFile(site.dir).environments[0].variables;
  expect([...variables.values()].map(({ value }) => value)).toEqual(["1.10", "no", "2025-01-02", ""]);
});

test.each([
  ["steps: []", "3: A job needs at least one step"],
  ["steps:\n    - build\n    - run && test", "5: '&&' means nothing here"],
  ["steps:\n    - run --vars {a: b}", "4: Each item of 'steps' must be text"],
  ["steps: [docs serve]", "3: 'docs serve' cannot be a step"],
  ["steps: [job run a]", "3: 'job' cannot be a step"],
  ["steps: [run]\n  environment:", "4: 'environment' has no value"],
  ["steps: [dbt]", "3: A step is empty"],
  ["steps: [run]\n  shedule: 6 hours", "4: 'shedule' is not a key here.\nDid you mean 'schedule'?"],
  ["steps: [run]\n  schedule: 61 * * * *", "4: '61 * * * *' is not a schedule"],
  ["steps: [run]\n  schedule: 0 0 31 2 *", "4: The schedule '0 0 31 2 *' is never due"],
  ["steps: [run]\n  schedule: 6 moons", "4: '6 moons' is not a length of time"],
  ["steps: [run]\n  schedule: 6h\n  after: b", "5: A job takes 'schedule' or 'after', not both"],
  ["steps: [run]\n  after: other", "4: There is no job 'other'"],
  [
    "steps: [run]\n  after: b\n- {name: b, steps: [run], after: a}",
    "4: The jobs wait for each other: a after b after a",
  ],
  ["steps: [run]\n- name: a\n  steps: [run]", "4: Two jobs are named 'a'"],
  ["steps: [run]\n  generate_docs: maybe", "4: 'generate_docs' must be true or false"],
  ["steps: [run]\n  notify:\n  - webhook: x\n    on: [broken]", "6: 'broken' is not a way for a run to end"],
  ["steps: [run]\n  repository: x\n  project_root: ../up", "5: 'project_root' must be a folder inside"],
])("the job %j is refused with its line", async (text, message) => {
  const site = await createSite({ "jobs.yml": `jobs:\n- name: a\n  ${text}\n` });
  expect(await site.jobs().then(() => "no failure", describeError)).toContain(`jobs.yml:${message}`);
});

test.each([
  ["env:\n      schema: x", "5: The variable 'schema' must be upper case and start with DBT_.\nName it DBT_SCHEMA."],
  ["env:\n      DBT_ENV_SECRET_KEY: x", "5: DBT_ENV_SECRET_KEY is a secret"],
  ["env:\n      DBT_A: [1]", "5: 'DBT_A' must be text"],
  ["env:\n      DBT_A: \"{{ env_var('ABSENT') }}\"", "5: The environment variable ABSENT is not set"],
  ['env:\n      DBT_A: "{{ schema }}"', "5: 'schema' means nothing here"],
  ["secrets:\n      - DBT_KEY", "5: The secret DBT_KEY has no value"],
  ["secrets:\n      - {name: DBT_KEY, value: x}", "5: 'value' is not a key here"],
  ["env: {}\n  - name: NO_ENV", "5: NO_ENV is reserved"],
  ["env: {}\n  default_environment: prd", "5: There is no environment 'prd' in env.yml.\nDid you mean 'prod'?"],
])("the environment %j is refused with its line, and nothing runs", async (text, message) => {
  const site = await createSite({
    "jobs.yml": { jobs: [{ name: "a", steps: ["run"], environment: "prod" }] },
    "env.yml": `env_config:\n  environments:\n  - name: prod\n    ${text}\n`,
  });
  expect(await site.run("a").then(() => "no failure", describeError)).toContain(`env.yml:${message}`);
  expect(await site.history()).toEqual([]);
});

test("--env-vars takes no secret", () => {
  expect(readOverrides(["DBT_A=b=c"], {})).toEqual(new Map([["DBT_A", "b=c"]]));
  expect(() => readOverrides(["DBT_ENV_SECRET_A=b"], {})).toThrow("is a secret");
  expect(() => readOverrides(["DBT_A"], {})).toThrow("KEY=VALUE");
});

test.each([
  [["data=../up"], "cannot be a name"],
  [["data=.."], "cannot be a name"],
  [["state.zip"], "The one ZIP file"],
  [["archive:1", "archive:2=b"], "only one archive"],
  [["latest:prod"], "is not a source"],
])("the imports %j are refused", (texts, message) => {
  expect(() => readImports(texts)).toThrow(expect.toSatisfy((error) => describeError(error).includes(message)));
});

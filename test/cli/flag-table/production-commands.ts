// The proofs for jobs, deployed projects and their history.
import type { CommandProofs, Proof, Proofs } from "./proof.ts";
import { observe, type Shop } from "./scene.ts";
import { ran } from "./shared-proofs.ts";

const ONLY_RESULTS = { "it prints nothing but what it is asked for": "quiet" };
const ENVIRONMENTS = { "env.yml": { env_config: { environments: [{ name: "staging", env: { DBT_TARGET: "ci" } }] } } };
const SAYING = "analyses/says.sql";
const says = (expression: string) => ({ [SAYING]: `{{ log('says ' ~ ${expression}, info=true) }}` });
const JSON_LOG: Proofs = { "log-format": { value: "json", shows: /^\{"data":/m } };
const AS_JSON: Proof = { shows: /"name": / };

/** The step names a target, a profile and vars of its own, which the typed ones must beat. */
const STEP = "seed -s one_seed -t dev --profile shop --vars '{v: own}' --threads 1";
const JOBS = {
  "jobs.yml": {
    jobs: [
      { name: "first", steps: [STEP] },
      { name: "second", steps: [STEP], after: "first" },
    ],
  },
};

/** What is typed for a run is seen in what its steps print and write. */
const STEPS: Proofs = {
  concurrency: { value: "3", shows: /on 3 threads/, together: "settings" },
  "project-dir": {
    value: "elsewhere",
    files: { "elsewhere/jobs.yml": "ELSEWHERE: 1" },
    shows: /ELSEWHERE/,
    fails: true,
  },
  "log-level": { value: "warn", hides: /called with/ },
};

const deployed = ran("project deploy shop");
const described = (value: Proof["value"], shows: RegExp): Proof => ({
  value,
  shows,
  files: ENVIRONMENTS,
  before: deployed,
  after: "project describe shop",
  together: "defaults",
});
const DEFAULTS: Proofs = {
  args: described("parse", /Arguments +parse/),
  environment: described("staging", /Environment +staging/),
  writeback: described(false, /Writeback +false/),
  "dbt-version": described("1.9", /dbt version +1\.9/),
  "external-access": described("localhost", /External access +localhost/),
};

/** Runs 1 and 3 succeed, and 2 fails. */
const history = ran(
  "project deploy shop",
  "execute --args parse",
  "execute shop --args parse -t absent",
  "execute --args parse",
);
const listsRuns: CommandProofs = {
  prepare: history,
  proofs: {
    ...JSON_LOG,
    name: { value: "absent", hides: /^1 /m },
    status: { value: "error", hides: /^1 /m },
    limit: { value: "1", hides: /^1 /m },
    json: AS_JSON,
  },
  idle: ONLY_RESULTS,
};

const hasRun = (name: string, listed: RegExp) => async (shop: Shop) =>
  listed.test((await shop.run(`runs --name ${name}`)).stdout);

export const PRODUCTION_COMMANDS: Readonly<Record<string, CommandProofs>> = {
  execute: {
    args: "--args 'seed -s one_seed'",
    proofs: {
      ...STEPS,
      "project-dir": { value: "other", shows: /no dbt_project\.yml in \S*other/, fails: true },
      "log-file-max-bytes": { value: "1", args: "--args parse --log-path logs", shows: /^wrote logs\/whorl\.log\.1/m },
      args: { value: "ls", args: "", shows: /^shop\.one_model/m },
      environment: {
        value: "staging",
        files: { ...ENVIRONMENTS, ...says("[dbt_version, env_var('DBT_A', '')]") },
        shows: /called with \w+\/ci/,
        together: "run",
      },
      writeback: { value: false, hides: /^wrote target\//m, together: "run" },
      "dbt-version": { value: "1.9", shows: /says .*1\.9\.0/, together: "run" },
      "env-vars": { value: "DBT_A=given", shows: /says .*given/, together: "run" },
      import: { value: "saved", args: "--args 'ls -s state:old --state imports/saved'", shows: /^shop\.one_model/m },
      "external-access": {
        value: "localhost",
        args: "--args parse",
        files: says("env_var('WHORL_ALLOWED_HOSTS', '')"),
        shows: /says localhost/,
      },
      "project-root": { value: "other", shows: /no dbt_project\.yml in \S*other/, fails: true },
      "if-exists": { args: "absent", shows: /nothing was run/ },
    },
  },
  "job run": { args: "first", prepare: async (shop) => shop.write(JOBS), proofs: STEPS },
  "job retry": {
    args: "first",
    async prepare(shop) {
      shop.write({ "jobs.yml": { jobs: [{ name: "first", steps: ["build -s absent --warn-error"] }] } });
      await shop.run("job run first");
      shop.write({ "jobs.yml": { jobs: [{ name: "first", steps: ["build -s one_seed --threads 1"] }] } });
    },
    proofs: {
      ...STEPS,
      target: { value: "ci", shows: /No run of first had --target ci/, fails: true },
      profile: { value: "other", shows: /No run of first had --profile other/, fails: true },
      waive: { value: "absent", shows: /no audit of this project/, fails: true },
    },
  },
  "job serve": {
    // Once a server has seen `second`, a success of `first` makes it due as soon as the next server starts.
    async prepare(shop) {
      const clock = { name: "clock", steps: ["parse"], schedule: "1 second" };
      shop.write({ "jobs.yml": { jobs: [...JOBS["jobs.yml"].jobs, clock] } });
      await observe(shop, { words: ["job", "serve"], env: {}, until: hasRun("clock", /schedule/) });
      shop.write(JOBS);
      await shop.ok("job run first");
    },
    until: hasRun("second", /Success|Error/),
    proofs: { ...STEPS, "warn-error": { shows: /set to be an error/ } },
  },
  "job list": {
    prepare: async (shop) => shop.write(JOBS),
    proofs: { ...JSON_LOG, "project-dir": STEPS["project-dir"], json: AS_JSON },
    idle: ONLY_RESULTS,
  },
  "job cancel": {
    args: "slow",
    alongside: "job run slow",
    prepare: async (shop) =>
      shop.write({
        "jobs.yml": { jobs: [{ name: "slow", steps: ["build -s wait"] }] },
        "models/wait.yml": { tasks: [{ name: "wait", script: "wait.js" }] },
        "wait.js": `import { writeFileSync } from "node:fs";
          export default () => {
            writeFileSync(${JSON.stringify(`${shop.dir}/waiting`)}, "");
            return new Promise((done) => setTimeout(done, 60_000));
          };`,
      }),
    proofs: {
      ...JSON_LOG,
      "project-dir": { value: "other", shows: /is not running/, fails: true },
      quiet: { hides: /Run 1 of slow: Cancelled/ },
    },
  },
  "project deploy": {
    args: "shop",
    proofs: {
      ...JSON_LOG,
      ...DEFAULTS,
      "project-dir": { value: "elsewhere", shows: /Deployed \S*elsewhere/ },
      quiet: { hides: /Deployed/ },
    },
  },
  "project alter": {
    args: "shop --live-version 2",
    prepare: ran("project deploy shop --args ls", "project deploy shop"),
    proofs: {
      ...JSON_LOG,
      ...DEFAULTS,
      ...Object.fromEntries(
        Object.entries(DEFAULTS).map(([flag, proof]) => [flag, { ...proof, args: "shop --live-version 3" }]),
      ),
      quiet: { hides: /Altered/ },
      unset: { value: "args", after: "project describe shop", hides: /Arguments +ls/ },
      "live-version": { value: "1", after: "project describe shop", shows: /Live version +1/ },
    },
  },
  "project list": { prepare: deployed, proofs: { ...JSON_LOG, json: AS_JSON }, idle: ONLY_RESULTS },
  "project describe": { args: "shop", prepare: deployed, proofs: { ...JSON_LOG, json: AS_JSON }, idle: ONLY_RESULTS },
  "project drop": {
    args: "shop",
    prepare: deployed,
    proofs: { ...JSON_LOG, quiet: { hides: /Dropped/ }, "if-exists": { args: "absent", shows: /^exit 0/ } },
  },
  runs: listsRuns,
  "runs list": listsRuns,
  "runs show": {
    args: "1",
    prepare: ran("execute --args parse"),
    proofs: { ...JSON_LOG, json: AS_JSON },
    idle: ONLY_RESULTS,
  },
  "runs retention": {
    prepare: history,
    proofs: {
      ...JSON_LOG,
      quiet: { args: "--keep 1", hides: /Removed/ },
      keep: { value: "1", shows: /^deleted \.whorl\/runs\/1\//m },
      days: { value: "5", after: "runs retention", shows: /for 5 day.*for 5 day/s },
    },
  },
};

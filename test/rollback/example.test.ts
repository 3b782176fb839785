import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { latestCounts, runsOf } from "./support.ts";

test("examples/payments does what its README says", async () => {
  const p = project({ engine: "sqlite", from: "examples/payments" });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: p.dir,
      encoding: "utf8",
    });
  git("init", "--quiet");
  git("commit", "--quiet", "--allow-empty", "--message", "First");
  const [first, bad, history, listing, rollback, mended] = [
    ...p.read("README.md").matchAll(/\|.*?`whorl ([^`]+)`/g),
  ].map(([, args]) => args);
  const model = p.read("models/stg_payments.sql");
  await p.ok(first);
  const before = await p.contents(["ledger", "spending"]);
  p.write({ "seeds/raw_payments.csv": `${p.read("seeds/raw_payments.csv")}3,ann,900\n` });
  p.write({ "models/stg_payments.sql": model.replace("100.0", "10.0") });
  await p.ok(bad);
  expect((await p.ok(history)).stdout).toMatch(/spending +2 added, 2 changed/);
  expect(await latestCounts(p)).toMatchObject({ ledger: [1, 0, 0], spending: [2, 2, 0] });
  const commit = git("rev-parse", "HEAD").trim();
  expect((await runsOf(p))[0].git_commit).toBe(commit);
  expect((await p.ok(listing)).stdout).toMatch(/not restored +model.payments.revenue/);
  await p.ok(rollback);
  expect(await p.contents(["ledger", "spending"])).toEqual(before);
  p.write({ "models/stg_payments.sql": model });
  await p.ok(mended);
  expect([await p.rows("revenue"), (await p.rows("spending")).length]).toEqual([[[25.5]], 3]);

  // A job's step runs in a copy of the folder.
  p.write({ "jobs.yml": { jobs: [{ name: "again", steps: ["build --force"] }] } });
  await p.ok("job run again");
  expect((await runsOf(p))[0]).toMatchObject({ command: expect.stringContaining("--force"), git_commit: commit });
});

// A folder with a project and a WHORL_HOME, whose steps go to a stand-in: these tests are about scheduling them.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { findJob, openStore, type RunEvent, readJobs, recentRuns, runJob, type Services } from "../src/index.ts";

/** `fail` exits with 1, `wait` goes on until it is stopped, and all else succeeds. */
const STAND_IN = ["sh", "-c", 'case "$0" in fail) exit 1;; wait) read -r line <&3;; *) echo "$0 $*";; esac'];

export async function createSite(files: Record<string, string | object> = {}, env: Record<string, string> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "whorl-jobs-")));
  const dir = join(root, "shop");
  let saves = 0;
  const write = (changes: Record<string, string | object>) => {
    for (const [path, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), typeof content === "string" ? content : JSON.stringify(content));
      utimesSync(join(dir, path), ++saves, saves);
    }
  };
  write({ "dbt_project.yml": "name: shop", ...files });
  const stop = new AbortController();
  const events: RunEvent[] = [];
  const host = {
    cwd: dir,
    env: { PATH: process.env.PATH, WHORL_HOME: join(root, "home"), ...env },
    self: STAND_IN,
    signal: stop.signal,
  };
  const store = await openStore(host);
  onTestFinished(async () => {
    await store.close();
    rmSync(root, { recursive: true, force: true });
  });
  const services: Services = {
    host,
    store,
    currentEnv: () => services.host.env,
    flags: {},
    flagsOf: () => ({ given: {}, accepted: [] }),
    checkCommand: async () => {},
    emit: (event) => events.push(event),
    withWarehouse: () => Promise.reject(new Error("There is no warehouse in these tests.")),
  };
  const jobs = () => readJobs(dir, services.checkCommand);
  return {
    root,
    dir,
    write,
    services,
    store,
    stop,
    events,
    jobs,
    run: async (name: string) => runJob(findJob(await jobs(), name), "manual", services),
    warnings: () => events.flatMap((event) => (event.type === "warning" ? [event.message] : [])),
    isAt: (title: string) => events.some((event) => event.type === "step-started" && event.step.title === title),
    /** Oldest first. */
    history: async () => (await recentRuns(store, {}, 100)).map(({ name, status }) => `${name} ${status}`).reverse(),
  };
}

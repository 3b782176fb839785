// The library as a user gets it: packed, and unpacked beside a program that has none of the repository's packages.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { engines } from "../support/engines.ts";
import { project, root } from "../support/project.ts";

let app: string;

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(realpathSync(target), path, "junction");
}

beforeAll(() => {
  app = mkdtempSync(join(tmpdir(), "whorl-app-"));
  const pack = ["pack", "--ignore-scripts", "--silent", "--pack-destination", app];
  const tarball = execFileSync("npm", pack, { cwd: root, encoding: "utf8" }).trim();
  const installed = join(app, "node_modules/whorl");
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", join(app, tarball), "-C", installed, "--strip-components", "1"]);
  const { dependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) link(join(root, "node_modules", name), join(app, "node_modules", name));
});

afterAll(() => rmSync(app, { recursive: true, force: true }));

/** Runs a program in the app's folder, where the project is `shop`. */
function node(file: string, code: string, projectDir: string) {
  link(projectDir, join(app, "shop"));
  onTestFinished(() => rmSync(join(app, "shop")));
  writeFileSync(join(app, file), code);
  const { status, stdout, stderr } = spawnSync(process.execPath, [file], { cwd: app, encoding: "utf8" });
  return { status, stdout, stderr };
}

const example = /```js\n(.*?)```/s.exec(readFileSync(join(root, "docs/library.md"), "utf8"))?.[1] ?? "";

test("the example in the docs builds a project, and its process ends", async () => {
  const p = project({ files: { "models/customers.sql": "select '{{ var('region') }}' as region" } });
  expect(node("example.mjs", example, p.dir)).toEqual({
    status: 0,
    stdout: "build customers\nsuccess customers\n",
    stderr: "",
  });
  expect(await p.rows("customers")).toEqual([["eu"]]);
});

test("required, it runs scripts, and prints nothing of logs, warnings or failures", async () => {
  const files = {
    "models/orders.sql":
      "{{ log('said', info=true) }}{{ print('said') }}{% do exceptions.warn('said') %} select 1 as id",
    "models/broken.sql": "select * from nowhere",
    "models/schema.yml": { tasks: [{ name: "notify", script: "notify.cjs", depends_on: ["ref('orders')"] }] },
    "notify.cjs": `console.log("said"); require("node:fs").writeFileSync("notified", "yes")`,
  };
  const p = project({ engine: "sqlite", files });
  const code = `require("whorl").openProject({ projectDir: "shop" })
    .then((project) => project.build())
    .then(({ status }) => console.log(status));`;
  expect(node("quiet.cjs", code, p.dir)).toEqual({ status: 0, stdout: "failed\n", stderr: "" });
  expect([await p.rows("orders"), p.read("notified")]).toEqual([[[1]], "yes"]);
});

test.runIf(engines.includes("postgres"))("on postgres, the library and the CLI need no driver installed", async () => {
  const files = { "seeds/ids.csv": "id\n1\n", "models/orders.sql": "select * from {{ ref('ids') }}" };
  const p = project({ engine: "postgres", files });
  const code = `require("whorl").openProject({ projectDir: "shop" }).then((project) => project.build())`;
  expect(node("server.cjs", code, p.dir)).toEqual({ status: 0, stdout: "", stderr: "" });
  p.write({ "seeds/ids.csv": "id\n2\n" });
  execFileSync(process.execPath, [join(app, "node_modules/whorl/bin/whorl.cjs"), "build"], { cwd: p.dir });
  expect(await p.rows("orders")).toEqual([[2]]);
});

test.for(["nodenext", "preserve"])("its types check under strict, with module %s", (module) => {
  const code = `import { openProject, type RunResult, WhorlError } from "whorl";
    export async function build(): Promise<RunResult | number | undefined> {
      const project = await openProject({ projectDir: "shop" });
      // @ts-expect-error: a selection is an array.
      await project.plan({ select: "orders" });
      try {
        return await project.build({ onEvent: (event) => event.kind === "finished" && event.outcome.node.id.trim() });
      } catch (error) {
        return error instanceof WhorlError ? error.place?.line : undefined;
      }
    }`;
  const files = ["use.mts", "use.cts"];
  for (const file of files) writeFileSync(join(app, file), code);
  const compilerOptions = { strict: true, module, target: "es2022", types: [], skipLibCheck: false, noEmit: true };
  writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd: app, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test.each([
  ["snowflake-sdk", { type: "snowflake", account: "a", user: "u", password: "p", database: "d", warehouse: "w" }],
  ["@google-cloud/bigquery", { type: "bigquery", method: "oauth-secrets", token: "t", project: "p" }],
])("without %s a project compiles, and a build gives the command to install it", (driver, output) => {
  const profiles = { shop: { target: "dev", outputs: { dev: { ...output, schema: "s" } } } };
  const { dir } = project({ files: { "profiles.yml": profiles, "models/a.sql": "select 1 as id" } });
  // Should the driver be found after all, it can reach nothing.
  const env = createRequire(import.meta.url)("../support/stand-ins/guard.cjs").guardedEnv({}, dir);
  const whorl = (...args: string[]) =>
    spawnSync(process.execPath, [join(app, "node_modules/whorl/bin/whorl.cjs"), ...args], {
      cwd: dir,
      env,
      encoding: "utf8",
    });
  expect(whorl("compile", "--no-introspect")).toMatchObject({ status: 0 });
  const { peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const command = `npm install ${driver}@${/\d+/.exec(peerDependencies[driver])}`;
  expect(whorl("build")).toMatchObject({ status: 2, stderr: expect.stringContaining(command) });
});

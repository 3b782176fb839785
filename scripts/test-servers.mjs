// Runs the behaviour suite on PostgreSQL and Trino: `npm run test:servers -- [--engines LIST] [--whole] [--serve] [vitest's arguments]`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { parseCLI } from "vitest/node";
import { withServers } from "./servers/index.mjs";

const options = {
  engines: { type: "string", default: "postgres,trino" },
  whole: { type: "boolean" },
  serve: { type: "boolean" },
};
const { values, tokens } = parseArgs({ options, strict: false, tokens: true });
const own = tokens.flatMap(({ name, index, inlineValue }) =>
  name in options ? [index, ...(inlineValue === false ? [index + 1] : [])] : [],
);
const rest = process.argv.slice(2).filter((_, index) => !own.includes(index));
const engines = values.engines.split(",");

/** Unless files are named: the tests with the engine in their name, which `npm test` leaves out, or without `--whole` Trino's share of them. */
function usualTests(engine) {
  if (parseCLI(["vitest", "run", ...rest]).filter.length > 0) return [];
  return [
    "--exclude",
    "packages/**",
    "-t",
    engine,
    ...(engine === "trino" && !values.whole ? ["--tagsFilter", "trino-share"] : []),
  ];
}

async function test(engine) {
  const patience = engine === "trino" ? ["--testTimeout", "1200000"] : [];
  const env = { ...process.env, WHORL_TEST_ENGINES: engine };
  const child = spawn(
    process.execPath,
    ["node_modules/vitest/vitest.mjs", "run", ...patience, ...usualTests(engine), ...rest],
    {
      env,
      stdio: "inherit",
    },
  );
  const [code] = await once(child, "exit");
  return code ?? 1;
}

process.exitCode = await withServers(engines, async () => {
  if (values.serve) {
    console.log(`export WHORL_TEST_SERVERS=${process.env.WHORL_TEST_SERVERS}`);
    console.error("The servers run until Ctrl-C.");
    await once(process, "SIGINT");
    return 0;
  }
  let worst = 0;
  for (const engine of engines) worst = Math.max(worst, await test(engine));
  return worst;
});

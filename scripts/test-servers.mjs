// Runs the behaviour suite on PostgreSQL and Trino: `npm run test:servers -- [--engines LIST] [--serve] [vitest's arguments]`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { withServers } from "./servers/index.mjs";

/** A statement takes Trino a hundred times as long as the others, so unless files are named it runs these. */
const TRINO_SHARE = ["test/engines/"];

const options = { engines: { type: "string", default: "postgres,trino" }, serve: { type: "boolean" } };
const { values, tokens } = parseArgs({ options, strict: false, tokens: true });
const own = tokens.flatMap(({ name, index, inlineValue }) =>
  name in options ? [index, ...(inlineValue === false ? [index + 1] : [])] : [],
);
const rest = process.argv.slice(2).filter((_, index) => !own.includes(index));
const engines = values.engines.split(",");

async function test(engine) {
  const files = rest.length > 0 ? rest : engine === "trino" ? TRINO_SHARE : ["--dir", "test"];
  const patience = engine === "trino" ? ["--testTimeout", "1200000"] : [];
  const env = { ...process.env, WHORL_TEST_ENGINES: engine };
  const child = spawn(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...patience, ...files], {
    env,
    stdio: "inherit",
  });
  const [code] = await once(child, "exit");
  return code ?? 1;
}

process.exitCode = await withServers(engines, async () => {
  if (values.serve) {
    console.log(`export WHORL_TEST_SERVERS=${process.env.WHORL_TEST_SERVERS}`);
    console.error("The servers run until Ctrl-C.");
    await once(process, "SIGINT");
  }
  let worst = 0;
  for (const engine of engines) worst = Math.max(worst, await test(engine));
  return worst;
});

// Starts the benchmark, which is TypeScript.
import { createJiti } from "jiti";
import { withServers } from "./servers/index.mjs";

const { bench } = await createJiti(import.meta.url).import("../bench/run.ts");
process.exitCode = await bench(withServers);

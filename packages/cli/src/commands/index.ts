// Every command, in the order that `--help` lists them.
import type { Command } from "../command.ts";
import { build, load, run, seed, snapshot, test } from "./build.ts";
import { clean } from "./clean.ts";
import { clone } from "./clone.ts";
import { compile } from "./compile.ts";
import { completion } from "./completion.ts";
import { debug } from "./debug.ts";
import { deps } from "./deps.ts";
import { diff } from "./diff.ts";
import { docsGenerate, docsServe } from "./docs.ts";
import { execute } from "./execute.ts";
import { init } from "./init.ts";
import { jobCommands } from "./job.ts";
import { lineage } from "./lineage.ts";
import { ls } from "./ls.ts";
import { parse } from "./parse.ts";
import { plan } from "./plan.ts";
import { projectCommands } from "./project.ts";
import { prune } from "./prune.ts";
import { retry } from "./retry.ts";
import { runOperation } from "./run-operation.ts";
import { runsCommands } from "./runs.ts";
import { show } from "./show.ts";
import { sourceFreshness } from "./source-freshness.ts";

export const COMMANDS: readonly Command[] = [
  build,
  plan,
  run,
  test,
  load,
  seed,
  snapshot,
  retry,
  ls,
  parse,
  compile,
  show,
  lineage,
  diff,
  clone,
  prune,
  runOperation,
  sourceFreshness,
  docsGenerate,
  docsServe,
  init,
  debug,
  clean,
  deps,
  execute,
  ...jobCommands,
  ...projectCommands,
  ...runsCommands,
  completion,
];

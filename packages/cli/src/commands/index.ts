// Every command, in the order that `--help` lists them.
import type { Command } from "../command.ts";
import { UNUSED_FLAGS } from "../flags/global.ts";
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
import { history, rollback } from "./history.ts";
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

function asInDbt(command: Command): Command {
  const unused = Object.entries(UNUSED_FLAGS).filter(([name]) => !(name in command.options));
  return { ...command, options: { ...command.options, ...Object.fromEntries(unused) } };
}

export const COMMANDS: readonly Command[] = [
  build,
  plan,
  run,
  test,
  load,
  asInDbt(seed),
  asInDbt(snapshot),
  asInDbt(retry),
  asInDbt(ls),
  asInDbt(parse),
  asInDbt(compile),
  asInDbt(show),
  lineage,
  diff,
  asInDbt(clone),
  prune,
  history,
  rollback,
  asInDbt(runOperation),
  asInDbt(sourceFreshness),
  asInDbt(docsGenerate),
  asInDbt(docsServe),
  asInDbt(init),
  asInDbt(debug),
  asInDbt(clean),
  asInDbt(deps),
  execute,
  ...jobCommands,
  ...projectCommands,
  ...runsCommands,
  completion,
];

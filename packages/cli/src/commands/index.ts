// Every command, in the order that `--help` lists them.
import type { Command } from "../command.ts";
import { build, run, seed, snapshot, test } from "./build.ts";
import { completion } from "./completion.ts";
import { deps } from "./deps.ts";
import { execute } from "./execute.ts";
import { jobCommands } from "./job.ts";
import { ls } from "./ls.ts";
import { parse } from "./parse.ts";
import { projectCommands } from "./project.ts";
import { runsCommands } from "./runs.ts";

export const COMMANDS: readonly Command[] = [
  build,
  run,
  test,
  seed,
  snapshot,
  ls,
  parse,
  deps,
  execute,
  ...jobCommands,
  ...projectCommands,
  ...runsCommands,
  completion,
];

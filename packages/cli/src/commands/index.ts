// Every command, in the order that `--help` lists them.
import type { Command } from "../command.ts";
import { build, run, seed, snapshot, test } from "./build.ts";
import { completion } from "./completion.ts";
import { ls } from "./ls.ts";
import { parse } from "./parse.ts";

export const COMMANDS: readonly Command[] = [build, run, test, seed, snapshot, ls, parse, completion];

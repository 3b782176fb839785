// Every command, in the order that `--help` lists them.
import type { Command } from "../command.ts";
import { completion } from "./completion.ts";

export const COMMANDS: readonly Command[] = [completion];

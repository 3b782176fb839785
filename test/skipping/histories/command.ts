// A drawn build, as data, and its arguments.
import type { Random } from "../../support/random.ts";
import type { World } from "./world.ts";

export interface Command {
  target: string;
  selector?: string;
  options: string[];
  /** How the build is asked to be atomic: by `--atomic`, or by the project's flag. */
  atomic?: "option" | "flag";
}

export function drawAtomic(random: Random, { focus }: World): Command["atomic"] {
  return random.chance(focus === "skips" ? 10 : 35) ? random.pick(["option", "option", "flag"]) : undefined;
}

export function drawCommand(random: Random, world: World, home: string): Command {
  const target = random.chance(world.focus === "skips" ? 75 : 90) ? home : random.pick(["dev", "prod"]);
  const model = `m${random.below(world.models.length)}`;
  const selector = random.chance(25) ? random.pick([model, `+${model}`, `${model}+`]) : undefined;
  const options = [
    ...(selector && target === "dev" && random.chance(50) ? ["--defer-to", "prod"] : []),
    ...(random.chance(20) ? [random.pick(["--no-audits", "--no-audits", "--empty", "--full-refresh"])] : []),
  ];
  return { target, selector, options, atomic: drawAtomic(random, world) };
}

export function argumentsOf({ target, selector, options, atomic }: Command): string[] {
  const selection = selector ? ["-s", selector] : [];
  return ["build", "--target", target, ...selection, ...options, ...(atomic === "option" ? ["--atomic"] : [])];
}

// Two warehouses with one project: one builds as a user would, and its twin with --force. Every build is checked.
import { isDeepStrictEqual } from "node:util";
import { hasTransactions } from "../../support/engines.ts";
import type { Deed } from "./changes.ts";
import { argumentsOf, type Command } from "./command.ts";
import { missingRowFaults, silentDeferralFaults } from "./completeness.ts";
import { sqlOf } from "./files.ts";
import { type Flicker, withFlicker } from "./flicker.ts";
import { modelOf, nodesOf, selectedBy } from "./graph.ts";
import { atomicFaults, type Build, badRowFaults, isRefusal } from "./publishing.ts";
import type { Story } from "./story.ts";
import { type Contents, type Run, relationOf, type Warehouse } from "./warehouse.ts";
import { keepsHistory, type Model, type World } from "./world.ts";

/** A skip mends a table's indexes and grants even where a forced build is withheld, so those count only where that built. */
function comparable(contents: Contents, { target }: Command, forced: Run): Contents {
  const isBuilt = (id: string) =>
    id.startsWith("pro") === (target === "prod") && forced.outcomes[id.split(".").at(-1)] === "success";
  return { ...contents, attached: contents.attached?.filter(([id]) => isBuilt(String(id))) };
}

export class Twins {
  /** What the builds have shown, without which the checks would prove nothing. */
  readonly seen = { skips: 0, withheld: 0, atomicPublished: 0, atomicWithheld: 0, retries: 0 };
  /** By relation, the models that it has been published from. */
  readonly #published = new Map<string, Model[]>();

  constructor(
    private readonly engine: string,
    readonly own: Warehouse,
    private readonly twin: Warehouse,
    private readonly story: Story,
  ) {}

  async apply(deed: Deed, { isTold = true } = {}): Promise<void> {
    if (isTold) this.story.add(`> ${"sql" in deed ? deed.sql.join("; ") : JSON.stringify(deed)}`);
    for (const warehouse of [this.own, this.twin]) await warehouse.apply(deed);
  }

  /** With `isRetry`, the command is the one that failed. `mustFail` is for a plain build after an atomic one failed on the same rows. */
  async build(world: World, command: Command, { isRetry = false, mustFail = false } = {}): Promise<Run> {
    const args = isRetry ? ["retry"] : argumentsOf(command);
    const before = await this.own.contents();
    // The twin goes first, which leaves a file that was just written the time to get a stamp.
    let forced = command.atomic ? undefined : await this.#force(world, command);
    const run = await this.own.build(world, command, args);
    // After an atomic build that failed, the twin stays as it is. A command that is invalid must be so for the twin too.
    const isInvalid = run.code === 2 && !isRefusal(run);
    if (command.atomic && (run.code === 0 || isInvalid)) forced = await this.#force(world, command);
    const [after, twin] = [await this.own.contents(), await this.twin.contents()];
    this.story.addBuild(world, `${args.join(" ")}${command.atomic === "flag" ? " (flags: atomic)" : ""}`, run);
    this.#count(command, run, isRetry);

    const outdatedViews = this.#outdatedViews(world, command, run);
    const build: Build = {
      world,
      command,
      run,
      before,
      after,
      outdatedViews,
      hasTransactions: hasTransactions(this.engine),
    };
    const faults = [...badRowFaults(build), ...(forced ? [] : atomicFaults(build))];
    faults.push(...missingRowFaults(build, this.#published), ...silentDeferralFaults(build, this.#published));
    if (forced) {
      const [ours, theirs] = [after, twin].map((contents) => comparable(contents, command, forced));
      const wrong = Object.keys(ours).filter((name) => !isDeepStrictEqual(ours[name], theirs[name]));
      if (wrong.length > 0) faults.unshift(`WRONG SKIP: a forced build leaves other rows in ${wrong.join(", ")}`);
      const label = isInvalid ? "WRONG REFUSAL" : "WRONG SKIP";
      if (run.code !== forced.code) faults.unshift(`${label}: a forced build exits with ${forced.code}`);
    }
    if (mustFail && run.code === 0) faults.push("NEEDLESS FAILURE: the atomic build failed where a plain one passes");
    if (faults.length > 0)
      throw this.story.failure(faults, { before, after, twin }, { output: run, "the twin": forced });
    return run;
  }

  /** A build whose source changes and changes back. Its rows are not checked: those of the next are. */
  async buildWithFlicker(world: World, command: Command, flicker: Flicker): Promise<void> {
    const hasHappened = await withFlicker(this.own, flicker, () => this.own.build(world, command));
    this.story.add(
      `$ whorl ${argumentsOf(command).join(" ")}, during which: ${hasHappened && JSON.stringify(flicker)}`,
    );
    for (const deed of hasHappened ? flicker : []) await this.twin.apply(deed);
  }

  /** Repeats a build that has just passed, which must then run nothing. */
  async buildAgain(world: World, command: Command): Promise<void> {
    const before = await this.own.contents();
    if (world.models.some(keepsHistory)) await this.own.build(world, command);
    const run = await this.own.build(world, command);
    this.story.addBuild(world, "(the same again)", run);
    const needless = run.ran.filter((name) => !name.includes("on-run-start"));
    if (needless.length > 0)
      throw this.story.failure([`NEEDLESS BUILD: ${needless.join(", ")}`], { before }, { output: run });
  }

  #force(world: World, command: Command): Promise<Run> {
    const plain = dependsOnOrder(world, command) ? command : { ...command, atomic: undefined };
    return this.twin.build(world, plain, [...argumentsOf(plain), "--force"]);
  }

  #count({ atomic }: Command, run: Run, isRetry: boolean): void {
    const outcomes = Object.values(run.outcomes);
    this.seen.skips += outcomes.filter((outcome) => outcome === "UNCHANGED").length;
    this.seen[atomic ? "atomicWithheld" : "withheld"] += Number(outcomes.includes("WITHHELD"));
    this.seen.atomicPublished += Number(atomic !== undefined && outcomes.includes("success"));
    this.seen.retries += Number(isRetry);
  }

  #outdatedViews(world: World, { target }: Command, run: Run): string[] {
    return nodesOf(world).filter((name) => {
      const [model, relation] = [modelOf(world, name), relationOf(target, name)];
      if (!model || model.kind === "ephemeral") return false;
      if (run.outcomes[name] === "success")
        this.#published.set(relation, [...(this.#published.get(relation) ?? []), model]);
      const live = this.#published.get(relation)?.at(-1);
      return live?.kind === "view" && sqlOf({ ...live, remark: 0 }) !== sqlOf({ ...model, remark: 0 });
    });
  }
}

/** Where a hook writes what other nodes read, the rows depend on the order of the nodes, which an atomic build may choose anew. */
export function dependsOnOrder(world: World, { selector }: Command): boolean {
  return selectedBy(world, selector).some((name) => modelOf(world, name)?.hook?.writes === "another");
}

// The second invariant: no relation gains a row that fails a selected audit, and an atomic build publishes all or nothing.
// It is judged from the rows before and after a build. whorl's report is read only to check what it says of a failure.
import { isDeepStrictEqual } from "node:util";
import { type Audit, auditName, gainedFailures } from "./audits.ts";
import type { Command } from "./command.ts";
import { holdsRows, modelOf, nodesOf, selectedBy, withAncestors, withDescendants, withShown } from "./graph.ts";
import { HOOK_ID, writesForGood } from "./hooks.ts";
import { type Contents, type Run, relationOf } from "./warehouse.ts";
import type { Model, World } from "./world.ts";

export interface Build {
  world: World;
  command: Command;
  run: Run;
  before: Contents;
  after: Contents;
  hasTransactions: boolean;
  /** The nodes that the warehouse still has as views with an earlier query than the project's. */
  outdatedViews: readonly string[];
}

const selectedIn = ({ world, command }: Build) => selectedBy(world, command.selector);

function hasChanged({ command, before, after }: Build, name: string): boolean {
  const relation = relationOf(command.target, name);
  return !isDeepStrictEqual(before[relation], after[relation]);
}

/** Whether a view's failing rows can only have come from tables that this build did not write. */
function comeFromOutside(build: Build, name: string): boolean {
  const { world, outdatedViews } = build;
  const isInnocent = (each: string) =>
    holdsRows(world, each) ? !hasChanged(build, each) : !modelOf(world, each)?.spoils;
  return withShown(world, name).every((each) => isInnocent(each) && !outdatedViews.includes(each));
}

/** Whether the failures may be the work of a post-hook that ran once its table was live. */
function comeFromLateHook(build: Build, name: string, failures: readonly string[]): boolean {
  const { world, hasTransactions } = build;
  const hasLateHook = (each: string) => {
    const hook = modelOf(world, each)?.hook;
    return writesForGood(hook, hasTransactions) && hook.writes === "this" && selectedIn(build).includes(each);
  };
  if (!holdsRows(world, name))
    return withShown(world, name).some((each) => hasLateHook(each) && hasChanged(build, each));
  return hasLateHook(name) && failures.every((failure) => failure.match(/\d+/)?.[0] === String(HOOK_ID));
}

/** A view that is to become a table is made only once such a hook above it has run, and so cannot hold back what it shows. */
function waitsForLateHook({ world, outdatedViews, hasTransactions }: Build, name: string): boolean {
  const hasLateHook = (each: string) => each !== name && writesForGood(modelOf(world, each)?.hook, hasTransactions);
  return outdatedViews.includes(name) && holdsRows(world, name) && withAncestors(world, name).some(hasLateHook);
}

/** What must follow such a hook: the build and the audit fail, and the node's descendants are skipped. */
function lateHookFaults(build: Build, name: string, audit: Audit): string[] {
  const { world, run } = build;
  const outcome = run.outcomes[auditName(audit, name)];
  // An audit of the table beneath a view may fail first.
  const isReported = run.code === 1 && (outcome === "fail" || (outcome === "skipped" && !holdsRows(world, name)));
  // What an audited view needs published together with the node has gone live before the hook runs.
  const together = selectedIn(build)
    .filter((each) => !holdsRows(world, each) && modelOf(world, each)?.audits.length)
    .map((view) => withAncestors(world, view))
    .filter((group) => group.includes(name))
    .flat();
  const built = withDescendants(world, name).filter(
    (each) => each !== name && !together.includes(each) && (run.outcomes[each] ?? "skipped") !== "skipped",
  );
  return [
    ...(isReported ? [] : [`LATE HOOK: it broke ${auditName(audit, name)}, whose outcome is ${outcome}`]),
    ...built.map((each) => `LATE HOOK: it broke ${auditName(audit, name)}, and ${each} was not skipped`),
  ];
}

function auditFaults(build: Build, name: string, audit: Audit): string[] {
  const { world, command, before, after, outdatedViews } = build;
  const relation = relationOf(command.target, name);
  const failures = gainedFailures(audit, before[relation], after[relation]);
  if (failures.length === 0 || comeFromOutside(build, name)) return [];
  if (waitsForLateHook(build, name)) return [];
  if (comeFromLateHook(build, name, failures)) return lateHookFaults(build, name, audit);
  const outdated = withShown(world, name).filter((each) => outdatedViews.includes(each));
  const note = outdated.length > 0 ? `, through the earlier query of ${outdated.join(" and ")}` : "";
  const gain = `${modelOf(world, name)?.kind} ${relation} gained ${failures.join(", ")}`;
  return [`BAD ROW: ${gain} against ${auditName(audit, name)}${note}`];
}

export function badRowFaults(build: Build): string[] {
  if (build.command.options.includes("--no-audits")) return [];
  return selectedIn(build).flatMap((name) => {
    const model = modelOf(build.world, name);
    if (!model || model.kind === "ephemeral") return [];
    return model.audits.flatMap((audit) => auditFaults(build, name, audit));
  });
}

export const isRefusal = ({ code, output }: Run) => code === 2 && output.includes("cannot take part");

/** For an atomic build that did not succeed. */
export function atomicFaults(build: Build): string[] {
  const { world, run, before, after, hasTransactions } = build;
  const changed = Object.keys(after).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  const faults = changed.length > 0 ? [`NOT ATOMIC: the build failed, and changed ${changed.join(", ")}`] : [];
  for (const name of nodesOf(world).filter((each) => each in run.outcomes)) {
    const [outcome, { status }] = [run.outcomes[name], run.results[name]];
    if (outcome === "success" || (outcome === "WITHHELD" && status !== "error"))
      faults.push(`NOT ATOMIC: the build failed, and ${name} has the status ${status}`);
  }
  if (!isRefusal(run)) return faults;
  const isUnfit = (model?: Model) => model?.kind === "external" || writesForGood(model?.hook, hasTransactions);
  const unfit = selectedIn(build).filter((name) => isUnfit(modelOf(world, name)));
  const isJust = unfit.some((name) => new RegExp(`\\b${name}\\b`).test(run.output));
  if (!isJust) faults.push("WRONG REFUSAL: it names no node that writes what a rollback would leave");
  if (run.ran.length > 0) faults.push(`WRONG REFUSAL: it came after ${run.ran.join(", ")} had run`);
  return faults;
}

// Changes that break a model's enforced contract. They stop a comparison if the model has versions, and else warn.
import { type Emit, isObject, type Json, type JsonObject, type Project, throwAll, WhorlError } from "@whorl/core";
import { objectAt } from "./likeness.ts";

const HOLDS_CONSTRAINTS = ["table", "incremental"];

function constraintsLost(before: Json | undefined, after: Json | undefined, where: string): string[] {
  const describe = (list: Json | undefined): string[] =>
    [list ?? []]
      .flat()
      .filter(isObject)
      .map(({ type, columns, expression }) => [type, columns, expression].flat().filter(Boolean).join(" "));
  const kept = describe(after);
  return describe(before)
    .filter((each) => !kept.includes(each))
    .map((each) => `${where} lost the constraint ${each}`);
}

function breaches(saved: JsonObject, current: JsonObject | undefined, clock: number): string[] {
  if (!current) {
    const deprecated = Date.parse(String(saved.deprecation_date)) < clock;
    return deprecated ? [] : ["it was deleted, renamed or disabled"];
  }
  if (!objectAt(current, "contract").enforced) return ["the contract is no longer enforced"];
  const [was, is] = [saved, current].map((entry) => String(objectAt(entry, "config").materialized));
  const constrained = HOLDS_CONSTRAINTS.includes(was ?? "");
  const kept = HOLDS_CONSTRAINTS.includes(is ?? "");
  const [before, after] = [objectAt(saved, "columns"), objectAt(current, "columns")];
  const lost = (old: JsonObject, now: JsonObject, where: string): string[] =>
    constrained ? constraintsLost(old.constraints, kept ? now.constraints : [], where) : [];
  const columns = Object.keys(before).flatMap((name) => {
    if (!Object.hasOwn(after, name)) return [`the column ${name} was removed`];
    const [old, now] = [objectAt(before, name), objectAt(after, name)];
    // A change of size, as from varchar(10) to varchar(20), breaks no reader.
    const [from, to] = [old, now].map(({ data_type }) =>
      String(data_type)
        .toLowerCase()
        .replace(/\s*\(.*\)/, ""),
    );
    const retyped = from === to ? [] : [`the column ${name} changed from ${old.data_type} to ${now.data_type}`];
    return [...retyped, ...lost(old, now, `the column ${name}`)];
  });
  return [...columns, ...lost(saved, current, "the model")];
}

export function checkContracts(
  project: Project,
  saved: ReadonlyMap<string, JsonObject>,
  clock: number,
  emit: Emit,
): void {
  const errors: WhorlError[] = [];
  for (const [id, entry] of saved) {
    if (entry.resource_type !== "model" || !objectAt(entry, "contract").enforced) continue;
    const node = project.nodes.get(id);
    const found = breaches(entry, node as unknown as JsonObject | undefined, clock);
    if (found.length === 0) continue;
    const text = `The contract of ${id} is broken: ${found.join("; ")}.`;
    const place = { file: node?.whorl.file ?? String(entry.original_file_path) };
    const hint = "Undo the change, or make it in a new version of the model.";
    if ((entry.version ?? null) === null) emit({ kind: "warning", name: "UnversionedBreakingChange", text, place });
    else errors.push(new WhorlError("CONTRACT_BROKEN", text, { place, hint }));
  }
  throwAll(errors);
}

// Finds and asks a snapshot strategy that the project or a package defines.
import { type DataNode, type RenderOptions, type SnapshotStrategy, WhorlError } from "@whorl/core";
import { SNAPSHOT_SIDES } from "@whorl/dialects";
import { call, getItem, str, truthy, type Value } from "@whorl/jinja";
import { listOf } from "../context/data.ts";
import { type Callable, isBuiltin } from "../context/macro-library.ts";
import type { ProjectView } from "./project-view.ts";
import { inContext } from "./run-macro.ts";
import { RunMode } from "./run-mode.ts";

/** Undefined where whorl's own strategy does all that is asked, and for a name that nothing defines. */
export function strategyOf({ library }: ProjectView, node: DataNode): Callable | undefined {
  const [name = "", packageName] = String(node.config.strategy).split(".").reverse();
  const macro = `snapshot_${name}_strategy`;
  if (packageName !== undefined) return library.inPackage(packageName, macro);
  const from = node.package_name;
  const steps = ["snapshot_hash_arguments", "snapshot_check_all_get_existing_columns"];
  const isAltered = steps.some((step) => library.override(step, from));
  return library.defined(macro, from) ?? (isAltered ? library.builtin(macro) : undefined);
}

export function askStrategy(
  view: ProjectView,
  node: DataNode,
  sql: string,
  exists: boolean,
  options: RenderOptions,
): Promise<SnapshotStrategy | undefined> {
  const mode = new RunMode(view, node, options, { members: { sql, compiled_code: sql } });
  return inContext(view, node, mode, async (context) => {
    const macro = strategyOf(view, node);
    if (!macro) return undefined;
    const model = context.member("model") ?? null;
    const answer = await call(context.bind(macro), [
      model,
      ...SNAPSHOT_SIDES,
      getItem(model, "config") ?? null,
      exists,
    ]);
    const given = (key: string): Value | undefined => {
      const value = typeof answer === "string" ? null : (getItem(answer, key) ?? null);
      return truthy(value) ? value : undefined;
    };
    const needed = (key: string): Value => {
      const value = given(key);
      if (value !== undefined) return value;
      throw new WhorlError("BAD_SNAPSHOT", `${macro.name} gives no ${key}`, {
        place: isBuiltin(macro) ? node.whorl : macro.whorl,
        hint: "Have it return a dictionary with unique_key, updated_at, row_changed and scd_id.",
      });
    };
    return {
      key: listOf(needed("unique_key")).map(str),
      updatedAt: str(needed("updated_at")).trim(),
      scdId: str(needed("scd_id")),
      rowChanged: exists ? str(needed("row_changed")) : "1 = 0",
      hardDeletes: str(given("hard_deletes") ?? (given("invalidate_hard_deletes") ? "invalidate" : "ignore")),
    };
  });
}

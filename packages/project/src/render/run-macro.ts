// Runs a macro for its effect or its text: an operation, a custom materialization, or one that whorl's own calls.
import {
  type DataNode,
  didYouMean,
  hooksOf,
  type Macro,
  type MacroArgument,
  type Outcome,
  type QueryPort,
  type RenderOptions,
  WhorlError,
} from "@whorl/core";
import { call, Dict, type Eventually, getAttribute, numberOf, str, type Value } from "@whorl/jinja";
import { entriesOf, fromYaml, optionalText, valueFrom } from "../context/data.ts";
import { type Callable, DBT, idOf, isBuiltin } from "../context/macro-library.ts";
import { NodeContext } from "../context/node-context.ts";
import { ColumnValue } from "../context/objects/column.ts";
import { RelationValue } from "../context/objects/relation.ts";
import type { Subject } from "../context/setup.ts";
import { located } from "../context/templates.ts";
import type { ProjectView } from "./project-view.ts";
import { RunMode } from "./run-mode.ts";

const BUILT_IN_MATERIALIZATIONS = ["table", "view", "incremental", "materialized_view", "seed", "snapshot", "external"];

async function inContext<T>(
  view: ProjectView,
  node: Subject,
  mode: RunMode,
  work: (context: NodeContext) => Eventually<T>,
): Promise<T> {
  try {
    return await work(new NodeContext(view, node, mode, mode.trace));
  } catch (error) {
    throw located(error, node.whorl);
  }
}

function argumentValue(view: ProjectView, argument: MacroArgument): Value {
  if ("json" in argument) return valueFrom(argument.json);
  if ("relation" in argument) return RelationValue.of(view.dialect, argument.relation, "table");
  if ("columns" in argument)
    return argument.columns.map(({ name, type }) => ColumnValue.described(view.dialect, name, type));
  return new Dict(Object.entries(argument.entries).map(([key, entry]) => [key, argumentValue(view, entry)]));
}

export function callMacro(
  view: ProjectView,
  node: Subject,
  name: string,
  args: readonly MacroArgument[],
  options: RenderOptions,
): Promise<string> {
  const mode = new RunMode(view, node, options);
  const values = args.map((argument) => argumentValue(view, argument));
  return inContext(view, node, mode, async (context) => mode.redirect(str(await context.call(name, ...values))));
}

/** A bare name may be any package's: the root project's first, and dbt's last. */
function findOperation({ library, project, setup }: ProjectView, name: string): Callable {
  const [bare = "", packageName] = name.split(/\.(?=[^.]*$)/).reverse();
  const packages = packageName === undefined ? [project.name, ...setup.packageVars.keys(), DBT] : [packageName];
  const [found] = packages.flatMap((each) => library.inPackage(each, bare) ?? []);
  if (found) return found;
  const names = [...project.macros.values()].map((macro) => macro.name);
  throw new WhorlError("BAD_OPTION", `There is no macro '${name}'`, { hint: didYouMean(bare, names) });
}

export async function runOperation(
  view: ProjectView,
  name: string,
  args: string | undefined,
  warehouse: QueryPort,
): Promise<string> {
  const macro = findOperation(view, name);
  const given = fromYaml(args ?? "", "--args") ?? new Dict();
  if (!(given instanceof Dict)) {
    throw new WhorlError("BAD_OPTION", "--args must be a mapping", { hint: "Write it as '{name: value}'." });
  }
  const node: Subject = {
    unique_id: idOf(macro),
    resource_type: "operation",
    name: macro.name,
    package_name: isBuiltin(macro) ? view.project.name : macro.package_name,
    config: { enabled: true },
    whorl: isBuiltin(macro) ? { file: "dbt_project.yml", line: 1 } : macro.whorl,
  };
  const mode = new RunMode(view, node, { warehouse });
  await inContext(view, node, mode, (context) => call(context.bind(macro), [], new Map(entriesOf(given))));
  return node.unique_id;
}

export function materializationOf({ library, setup }: ProjectView, node: DataNode): Macro | undefined {
  const name = node.config.materialized;
  if (name === undefined || name === "ephemeral" || setup.macros.size === 0) return undefined;
  const implicit = setup.flags.require_explicit_package_overrides_for_builtin_materializations === false;
  return library.materialization(name, implicit || !BUILT_IN_MATERIALIZATIONS.includes(name));
}

export function materialize(view: ProjectView, node: DataNode, sql: string, options: RenderOptions): Promise<Outcome> {
  // The macro runs inside the promotion's transaction, so the hooks that belong outside one are left to whorl.
  const hooks = (when: "pre-hook" | "post-hook"): Value =>
    valueFrom(hooksOf(node, when).filter((hook) => hook.transaction));
  const members = { sql, compiled_code: sql, pre_hooks: hooks("pre-hook"), post_hooks: hooks("post-hook") };
  const mode = new RunMode(view, node, options, { members });
  return inContext(view, node, mode, async (context) => {
    const macro = materializationOf(view, node);
    if (!macro)
      throw new WhorlError("UNKNOWN_MATERIALIZATION", `There is no materialization '${node.config.materialized}'`);
    await call(context.bind(macro));
    const main = context.results.get("main");
    if (!main) {
      throw new WhorlError(
        "BAD_MATERIALIZATION",
        `The materialization ${node.config.materialized} ran no 'main' statement`,
        {
          place: macro.whorl,
          hint: "Build the relation inside {% call statement('main') %}.",
        },
      );
    }
    const response = getAttribute(main, "response") ?? null;
    const rowsAffected = numberOf(getAttribute(response, "rows_affected") ?? null);
    return { code: optionalText(getAttribute(response, "code")) ?? "OK", rowsAffected };
  });
}

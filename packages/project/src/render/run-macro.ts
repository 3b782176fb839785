// Runs a macro for its effect or its text: an operation, or one that whorl's own calls.
import { didYouMean, type MacroArgument, type QueryPort, type RenderOptions, WhorlError } from "@whorl/core";
import { call, Dict, type Eventually, str, type Value } from "@whorl/jinja";
import { entriesOf, fromYaml, valueFrom } from "../context/data.ts";
import { type Callable, DBT, idOf, isBuiltin } from "../context/macro-library.ts";
import { NodeContext } from "../context/node-context.ts";
import { ColumnValue } from "../context/objects/column.ts";
import { RelationValue } from "../context/objects/relation.ts";
import type { TemplateSubject } from "../context/setup.ts";
import { located } from "../context/templates.ts";
import type { ProjectView } from "./project-view.ts";
import { RunMode } from "./run-mode.ts";

export async function inContext<T>(
  view: ProjectView,
  node: TemplateSubject,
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
  if ("relation" in argument) return RelationValue.of(view.dialect, argument.relation, argument.kind ?? "table");
  if ("columns" in argument)
    return argument.columns.map(({ name, type }) => ColumnValue.described(view.dialect, name, type));
  return new Dict(Object.entries(argument.entries).map(([key, entry]) => [key, argumentValue(view, entry)]));
}

export function callMacro(
  view: ProjectView,
  node: TemplateSubject,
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
  const node: TemplateSubject = {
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

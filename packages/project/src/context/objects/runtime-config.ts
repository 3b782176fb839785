// dbt's own settings object, which packages reach as `adapter.config` or `ref.config`.
import { Dict, Module, PyFunction, type Value } from "@whorl/jinja";
import type { Members } from "../base-members.ts";
import { own, valueFrom } from "../data.ts";
import type { NodeContext } from "../node-context.ts";
import type { Vars } from "../setup.ts";

function dependencies({ session }: NodeContext): Value {
  const all = [...session.packageVersions].map(([name, version]) => [name, { project_name: name, version }]);
  return valueFrom(Object.fromEntries(all));
}

/** Nothing tells which of them the template then uses. */
function allVars({ trace }: NodeContext, vars: Vars = {}): Value {
  trace.repeatable = false;
  return valueFrom(vars);
}

function projectVars(context: NodeContext): Value {
  const vars = allVars(context, context.session.packageVars.get(context.session.projectName));
  return new Module("vars", { vars, to_dict: new PyFunction("to_dict", () => vars) });
}

const SETTINGS: Members<NodeContext> = {
  project_name: ({ session }) => session.projectName,
  version: ({ session }) => session.packageVersions.get(session.projectName) ?? null,
  profile_name: ({ session }) => valueFrom(session.target.profile_name),
  target_name: ({ session }) => valueFrom(session.target.name),
  threads: ({ session }) => valueFrom(session.target.threads),
  credentials: ({ session }) => valueFrom(session.target),
  quoting: ({ session }) => valueFrom(session.quoting),
  flags: ({ session }) => valueFrom(session.flags),
  cli_vars: (context) => allVars(context, context.session.cliVars),
  vars: projectVars,
  args: (context) => context.member("invocation_args_dict") ?? new Dict(),
  dependencies,
};

export function runtimeConfig(context: NodeContext): Value {
  context.trace.readSettings = true;
  return new Module("RuntimeConfig", (name) => own(SETTINGS, name)?.(context));
}

/** `ref` and `source` carry it. */
export function withRuntimeConfig(context: NodeContext, resolver: PyFunction): Value {
  resolver.getAttr = (name) => (name === "config" ? runtimeConfig(context) : undefined);
  return resolver;
}

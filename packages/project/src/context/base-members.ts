// The names that every template has, whether it is in a YAML file or in a model.
import { createHash } from "node:crypto";
import { didYouMean, isSecretName, type JsonObject, WhorlError } from "@whorl/core";
import {
  createModules,
  Dict,
  defineFunction,
  dumpJson,
  type Eventually,
  isIterable,
  iterate,
  loadJson,
  MacroReturn,
  Module,
  PyFunction,
  PyIterator,
  PySet,
  repr,
  str,
  TemplateError,
  Tuple,
  utcDateTime,
  type Value,
} from "@whorl/jinja";
import { entriesOf, fail, fromYaml, isOn, own, toYaml, valueFrom } from "./data.ts";
import { flagValue, invocationArguments } from "./flags.ts";
import type { CommandRun, Vars } from "./setup.ts";
import type { Trace } from "./trace.ts";

export interface BaseContext {
  readonly session: CommandRun;
  readonly trace: Trace;
  /** Strongest first. `--vars` stands alone where the project's are out of reach. */
  readonly varLayers: readonly Vars[];
  /** A unit test's, which win over the real ones. */
  readonly envOverrides?: JsonObject;
  readonly mayReadSecrets?: boolean;
  /** Whether a variable that is not set reads as none. */
  readonly forgivesMissingVars?: boolean;
  /** Stands for the time of the run, in a render that must not differ by its load stamps. */
  readonly stampedAt?: number;
  /** Renders the Jinja in a variable's text, where the context does that. */
  renderVar?(text: string): Eventually<string>;
  log(level: "debug" | "info" | "print", text: string): void;
  warn?(text: string, name: string): void;
}

/** Each member is made when a template first names it. */
export type Members<Context> = Readonly<Record<string, (context: Context) => Value | undefined>>;

function layerWith({ trace, varLayers }: BaseContext, name: string): Vars | undefined {
  trace.ask(["var", name]);
  return varLayers.find((vars) => Object.hasOwn(vars, name));
}

function readVar(context: BaseContext, name: string, fallback: Value | undefined): Eventually<Value> {
  const layer = layerWith(context, name);
  if (!layer && fallback === undefined) {
    if (context.forgivesMissingVars) return null;
    const near = didYouMean(name, context.varLayers.flatMap(Object.keys));
    const otherwise =
      context.varLayers.length > 1
        ? "set it under 'vars' in dbt_project.yml or vars.yml"
        : "give a default: as in dbt, the 'vars' of dbt_project.yml are not seen here";
    const hint = near ?? `Pass --vars '{${name}: …}', or ${otherwise}.`;
    throw new WhorlError("MISSING_VAR", `Required var '${name}' is not set`, { hint });
  }
  const value = layer ? valueFrom(layer[name]) : (fallback as Value);
  context.trace.vars[name] = repr(value);
  if (!layer) context.trace.defaulted.add(name);
  return layer && typeof value === "string" ? (context.renderVar?.(value) ?? value) : value;
}

function varFunction(context: BaseContext): Value {
  const read = defineFunction("var", ["var_name", "default?"], (name, fallback) =>
    readVar(context, str(name), fallback),
  );
  const has = defineFunction("has_var", ["var_name"], (name) => layerWith(context, str(name)) !== undefined);
  read.getAttr = (name) => (name === "has_var" ? has : undefined);
  return read;
}

function readEnv(context: BaseContext, name: string, fallback: Value | undefined): Value {
  const { session, trace, envOverrides } = context;
  if (envOverrides && Object.hasOwn(envOverrides, name)) return valueFrom(envOverrides[name]);
  if (!context.mayReadSecrets && isSecretName(name, session.env)) {
    throw new WhorlError("SECRET_ENV_VAR", `The secret ${name} can be read only in profiles.yml and packages.yml`);
  }
  const value = own(session.env, name);
  trace.ask(["env", name]);
  trace.env[name] = value;
  if (value !== undefined) return value;
  if (fallback !== undefined) return fallback;
  throw new WhorlError("MISSING_ENV_VAR", `Env var required but not provided: '${name}'`, {
    hint: `Set ${name}, or give a default: env_var('${name}', '…').`,
  });
}

/** dbt's converters give their `default` for what they cannot convert. */
function orDefault(fallback: Value | undefined, convert: () => Value): Value {
  try {
    return convert();
  } catch (error) {
    const isBadInput = error instanceof WhorlError || (error instanceof TemplateError && error.kind !== "limit");
    if (isBadInput) return fallback ?? null;
    throw error;
  }
}

function zip(lists: readonly Value[]): Value {
  const columns = lists.map(iterate);
  const length = columns.length === 0 ? 0 : Math.min(...columns.map((column) => column.length));
  return new PyIterator(
    Array.from({ length }, (_, at) => new Tuple(columns.map((column) => column[at] as Value))),
    "zip",
  );
}

/** Of two dictionaries of lists, the items that only the first has. Letter case does not count. */
function listsWithout(first: Value, second: Value): Value {
  const folded = (value: Value): string => str(value).toLowerCase();
  const taken = new Map(entriesOf(second).map(([key, items]) => [folded(key), new Set(iterate(items).map(folded))]));
  const left = entriesOf(first).flatMap(([key, items]): [string, Value][] => {
    const others = taken.get(folded(key));
    const kept = iterate(items).filter((item) => !others?.has(folded(item)));
    return others && kept.length === 0 ? [] : [[key, kept]];
  });
  return new Dict(left);
}

function volatile(
  name: string,
  read: (session: CommandRun, stampedAt: number | undefined) => Value,
): (context: BaseContext) => Value {
  return ({ session, trace, stampedAt }) => {
    trace.readVolatile(name);
    return read(session, stampedAt);
  };
}

export const BASE_MEMBERS: Members<BaseContext> = {
  var: varFunction,
  env_var: (context) =>
    defineFunction("env_var", ["var", "default?"], (name, fallback) => readEnv(context, str(name), fallback)),
  return: () =>
    defineFunction("return", ["data"], (value) => {
      throw new MacroReturn(value);
    }),
  log: (context) =>
    defineFunction("log", ["msg", "info?"], (text, info) => {
      context.log(isOn(info) ? "info" : "debug", str(text));
      return "";
    }),
  print: (context) =>
    defineFunction("print", ["msg"], (text) => {
      context.log("print", str(text));
      return "";
    }),
  fromjson: () =>
    defineFunction("fromjson", ["string", "default?"], (text, fallback) =>
      orDefault(fallback, () => loadJson(str(text))),
    ),
  tojson: () =>
    defineFunction("tojson", ["value", "default?", "sort_keys?"], (value, _fallback, sortKeys) =>
      dumpJson(value, { sortKeys: isOn(sortKeys) }),
    ),
  fromyaml: () =>
    defineFunction("fromyaml", ["value", "default?"], (text, fallback) =>
      orDefault(fallback, () => fromYaml(str(text), "fromyaml")),
    ),
  toyaml: () =>
    defineFunction("toyaml", ["value", "default?", "sort_keys?"], (value, fallback, sortKeys) =>
      orDefault(fallback, () => toYaml(value, isOn(sortKeys))),
    ),
  set: () =>
    defineFunction("set", ["value", "default?"], (value, fallback) =>
      orDefault(fallback, () => new PySet(iterate(value))),
    ),
  set_strict: () => defineFunction("set_strict", ["value"], (value) => new PySet(iterate(value))),
  zip: () =>
    new PyFunction("zip", (lists, kwargs) => (lists.every(isIterable) ? zip(lists) : (kwargs.get("default") ?? null))),
  zip_strict: () => new PyFunction("zip_strict", zip),
  local_md5: () =>
    defineFunction("local_md5", ["value"], (text) =>
      createHash("md5")
        .update(typeof text === "string" ? text : fail(`local_md5 takes text, and ${repr(text)} is not`))
        .digest("hex"),
    ),
  diff_of_two_dicts: () => defineFunction("diff_of_two_dicts", ["dict_a", "dict_b"], listsWithout),
  modules(context) {
    const modules = createModules({
      now() {
        context.trace.readVolatile("datetime.now()");
        return context.stampedAt ?? Date.now();
      },
    });
    return new Module("modules", (name) => {
      if (name === "itertools")
        context.warn?.("modules.itertools is deprecated: use loops and filters.", "ModulesItertoolsUsageDeprecation");
      return modules.getAttr(name);
    });
  },
  flags: ({ session, trace }) =>
    new Module("flags", (name) => {
      // The one flag of the project's that dbt shows, for a project's own test materialization.
      if (name === "REQUIRE_SQL_HEADER_IN_TEST_CONFIGS") return session.flags?.[name.toLowerCase()] === true;
      trace.ask(["flag", name]);
      const value = flagValue(session, name);
      return value === undefined ? undefined : valueFrom(value);
    }),
  dbt_version: ({ session }) => session.dbtVersion,
  run_started_at: volatile("run_started_at", ({ startedAt }, stampedAt) => utcDateTime(stampedAt ?? startedAt)),
  invocation_id: volatile("invocation_id", ({ invocationId }, stampedAt) =>
    stampedAt === undefined ? invocationId : "",
  ),
  invocation_args_dict: volatile("invocation_args_dict", (session) => valueFrom(invocationArguments(session))),
  thread_id: () => "MainThread",
};

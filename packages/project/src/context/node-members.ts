// The names that models, audits, hooks and macros have, beyond those of every template.
import { isObject, type JsonObject } from "@whorl/core";
import {
  andThen,
  attempt,
  call,
  Dict,
  defineFunction,
  type Eventually,
  type Kwargs,
  Module,
  mapInTurn,
  PyFunction,
  parseTemporal,
  renderNative,
  repr,
  str,
  Undefined,
  type Value,
} from "@whorl/jinja";
import { BASE_MEMBERS, type Members } from "./base-members.ts";
import { entriesOf, fail, isAbsent, valueFrom } from "./data.ts";
import type { NodeContext } from "./node-context.ts";
import type { RefTarget } from "./node-index.ts";
import { adapterModule } from "./objects/adapter.ts";
import { columnClass } from "./objects/column.ts";
import { ConfigValue } from "./objects/config.ts";
import { exceptionsModule } from "./objects/exceptions.ts";
import { Namespace } from "./objects/namespace.ts";
import { relationClass } from "./objects/relation.ts";
import { withRuntimeConfig } from "./objects/runtime-config.ts";
import { responseOf, storeResult } from "./statements.ts";
import { hasJinja, parseTemplate } from "./templates.ts";

const METADATA_PREFIX = "DBT_ENV_CUSTOM_ENV_";
const LOOKS_LIKE_CALL = /^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$/;

function names(caller: string, args: readonly Value[], counts: readonly number[]): string[] {
  if (!counts.includes(args.length)) fail(`${caller}() takes ${counts.join(" or ")} arguments, not ${args.length}`);
  return args.map((arg) => {
    if (arg instanceof Undefined) arg.fail();
    return typeof arg === "string" ? arg : fail(`the arguments of ${caller}() must be text, and ${repr(arg)} is not`);
  });
}

function refTarget(args: readonly Value[], kwargs: Kwargs): RefTarget {
  const [name = "", packageName = null] = names("ref", args, [1, 2]).reverse();
  const version = kwargs.get("version") ?? kwargs.get("v");
  if (isAbsent(version)) return { name, package: packageName, version: null };
  return { name, package: packageName, version: typeof version === "number" ? version : str(version) };
}

/** A node as templates see it. */
export function nodeValue(node: object): Dict {
  return valueFrom({ ...node, whorl: undefined }) as Dict;
}

function dropNones(value: Value | undefined): void {
  if (value instanceof Dict) for (const [key, item] of value.entries()) if (item === null) value.delete(key);
}

/** Unlike `graph`, it leaves out what is none, so that `model.config.get(key, default)` gives the default. */
function modelValue(context: NodeContext): Value {
  context.trace.ask(["model"]);
  const model = nodeValue(context.node);
  const columns = entriesOf(model.get("columns")).map(([, column]) => column);
  for (const part of [model, model.get("config"), ...columns]) dropNones(part);
  const batch = context.mode.options.window?.batch;
  const time = (text: string): Value => parseTemporal("datetime", text) ?? text;
  const bounds = batch && { id: batch.id, event_time_start: time(batch.start), event_time_end: time(batch.end) };
  if (bounds) {
    model.set("batch", valueFrom(bounds));
    // Projects read the bounds from here before dbt had `model.batch`, and its adapters still do.
    for (const key of ["event_time_start", "event_time_end"] as const)
      (model.get("config") as Dict).set(`__dbt_internal_microbatch_${key}`, bounds[key]);
  }
  const sql = context.mode.member("compiled_code");
  if (sql !== undefined) for (const key of ["compiled_code", "compiled_sql"]) model.set(key, sql);
  return model;
}

/** Each text in a generic audit's arguments is a template, and a bare `ref(…)` is one too. */
function auditArgument(context: NodeContext, value: Value): Eventually<Value> {
  if (Array.isArray(value)) return mapInTurn(value, (item) => auditArgument(context, item));
  if (value instanceof Dict) {
    const items = auditArgument(context, value.values()) as Eventually<Value[]>;
    return andThen(items, (done) => new Dict(value.keys().map((key, at) => [key, done[at] ?? null])));
  }
  if (typeof value !== "string") return value;
  const text = LOOKS_LIKE_CALL.test(value) ? `{{ ${value} }}` : value;
  return hasJinja(text) ? renderNative(parseTemplate(text, context.node.whorl), context) : text;
}

export function auditArguments(context: NodeContext, kwargs: JsonObject): Eventually<Dict> {
  const entries = mapInTurn(Object.entries(kwargs), ([key, data]) => {
    const value = key === "column_name" ? valueFrom(data) : auditArgument(context, valueFrom(data));
    return andThen(value, (done): [Value, Value] => [key, done]);
  });
  return andThen(entries, (done) => new Dict(done));
}

function hooks(context: NodeContext, key: string): Value {
  const list = context.config(key);
  return Array.isArray(list) ? list.filter(isObject).map(valueFrom) : [];
}

/** Outside a batch (in a unit test, say, or for `show`), the window takes in every row. */
const WIDEST = {
  startSql: { integer: "-9223372036854775807", timestamp: "'0001-01-01 00:00:00'" },
  endSql: { integer: "9223372036854775807", timestamp: "'9999-12-31 00:00:00'" },
} as const;

function cursorBound(name: string, key: "startSql" | "endSql"): (context: NodeContext) => Value {
  return (context) =>
    defineFunction(name, [], () => {
      const { mode, dialect } = context;
      const bound = mode.options.window?.[key];
      if (bound !== undefined || !mode.execute) return bound ?? "null";
      if (!context.config("cursor") && context.config("incremental_strategy") !== "microbatch")
        fail(`${name}() needs a model that has a 'cursor' config`);
      if (/^integer$/i.test(String(context.config("cursor_type")))) return WIDEST[key].integer;
      return dialect.cast(WIDEST[key].timestamp, dialect.typeFor("timestamp"));
    });
}

/**
 * The names that give no value from the environment, or that note it in the trace when they do. Any other is taken to
 * give one, so that state stays free of them when a name is added.
 */
const TRACED_MEMBERS: ReadonlySet<string> = new Set([
  ...["ref", "source", "this", "database", "schema", "project_name", "config", "var", "env_var", "execute"],
  ...["adapter", "api", "column", "exceptions", "builtins", "context", "render", "return", "log", "print", "modules"],
  ...["fromjson", "tojson", "fromyaml", "toyaml", "set", "set_strict", "zip", "zip_strict", "local_md5"],
  ...["load_result", "store_result", "cursor_start", "cursor_end", "run_started_at", "invocation_id", "dbt_version"],
]);

/** Whether one of dbt's own names can give what other templates have made, as `target` and `graph` do. */
export function givesSettings(name: string): boolean {
  return !TRACED_MEMBERS.has(name) && (Object.hasOwn(NODE_MEMBERS, name) || Object.hasOwn(BASE_MEMBERS, name));
}

export const NODE_MEMBERS: Members<NodeContext> = {
  ref: (context) =>
    withRuntimeConfig(context, new PyFunction("ref", (args, kwargs) => context.mode.ref(refTarget(args, kwargs)))),
  source: (context) =>
    withRuntimeConfig(
      context,
      new PyFunction("source", (args, kwargs) => {
        const named = ["source_name", "table_name"].flatMap((key) => kwargs.get(key) ?? []);
        const [source = "", table = ""] = names("source", [...args, ...named], [2]);
        return context.mode.source(source, table);
      }),
    ),
  metric: ({ mode }) => new PyFunction("metric", (args) => mode.resource("metric", names("metric", args, [1, 2]))),
  function: ({ mode }) =>
    new PyFunction("function", (args) => mode.resource("function", names("function", args, [1, 2]))),
  config: (context) => new ConfigValue(context),
  this: ({ mode }) => mode.self(),
  model: modelValue,
  /** A render that is made only to be hashed gets one name, so that a hook does not look edited when another worker takes it. */
  thread_id: ({ mode: { options }, trace }) => {
    trace.repeatable = false;
    const worker = options.silent ? undefined : options.warehouse?.worker?.();
    return worker === undefined ? "MainThread" : `Thread-${worker}`;
  },
  execute: ({ mode }) => mode.execute,
  target: ({ session }) => valueFrom(session.target),
  env: (context) => context.member("target"),
  project_name: ({ session }) => session.projectName,
  database: ({ node, session }) => valueFrom(node.database ?? session.target.database),
  schema: ({ node, session }) => valueFrom(node.schema ?? session.target.schema),
  pre_hooks: (context) => hooks(context, "pre-hook"),
  post_hooks: (context) => hooks(context, "post-hook"),
  sql: () => null,
  compiled_code: () => null,
  defer_relation: () => null,
  graph: () => new Dict(),
  selected_resources: () => [],
  cursor_start: cursorBound("cursor_start", "startSql"),
  cursor_end: cursorBound("cursor_end", "endSql"),
  adapter: adapterModule,
  api: ({ dialect, session }) =>
    new Module("api", { Relation: relationClass(dialect, session.quoting), Column: columnClass(dialect) }),
  column: ({ dialect }) => columnClass(dialect),
  exceptions: exceptionsModule,
  builtins: (context) =>
    new Namespace("builtins", {
      find: (name) => context.member(name),
      names: () => Object.keys({ ...BASE_MEMBERS, ...NODE_MEMBERS }),
    }),
  context: (context) =>
    new Namespace("context", {
      find: (name) => context.lookup(name),
      names: () => context.visibleNames(),
      define: (name, value) => context.define(name, value),
    }),
  sql_now: ({ dialect }) => dialect.macros.current_timestamp?.expand(),
  render: (context) =>
    defineFunction("render", ["string"], (text) => (isAbsent(text) ? text : context.render(str(text)))),
  /** dbt writes the text to `target/run`, where whorl puts the statements that really ran. */
  write: () => defineFunction("write", ["payload"], () => ""),
  /** dbt's validators only ever refuse a value, and `config.get` does without them. */
  validation: () =>
    new Module("validation", {
      any: new Namespace("any", { find: () => new PyFunction("validator", () => null), names: () => [] }),
    }),
  try_or_compiler_error: () =>
    new PyFunction("try_or_compiler_error", ([message = "", callee = null, ...args], kwargs) =>
      attempt(
        () => call(callee, args, kwargs),
        () => fail(str(message)),
      ),
    ),
  dbt_metadata_envs: ({ session, trace }) => {
    trace.readVolatile("dbt_metadata_envs");
    const custom = Object.entries(session.env).filter(([name]) => name.startsWith(METADATA_PREFIX));
    for (const [name, value] of custom) trace.env[name] = value;
    return new Dict(custom.map(([name, value]) => [name.slice(METADATA_PREFIX.length), value ?? null]));
  },
  load_result: ({ results }) => defineFunction("load_result", ["name"], (name) => results.get(str(name)) ?? null),
  store_result: (context) =>
    defineFunction("store_result", ["name", "response", "agate_table?"], (name, response, table) =>
      storeResult(context, str(name), response, table),
    ),
  store_raw_result: (context) =>
    defineFunction(
      "store_raw_result",
      ["name", "message?", "code?", "rows_affected?", "agate_table?"],
      (name, message, code, rows, table) => storeResult(context, str(name), responseOf(message, code, rows), table),
    ),
};

// The names that a node's template, and every macro that it calls, can see.
import { type Json, type JsonObject, type Place, type QueryPort, type ResultSet, WhorlError } from "@whorl/core";
import type { Dialect } from "@whorl/dialects";
import {
  bindMacro,
  ChainableUndefined,
  call,
  type Eventually,
  type JinjaEnvironment,
  type Kwargs,
  NO_KWARGS,
  PyFunction,
  render,
  Undefined,
  type Value,
} from "@whorl/jinja";
import { BASE_MEMBERS, type BaseContext } from "./base-members.ts";
import { fail, own, valueFrom } from "./data.ts";
import { type Callable, DBT, idOf, isBuiltin } from "./macro-library.ts";
import type { Mode } from "./mode.ts";
import { NODE_MEMBERS } from "./node-members.ts";
import { Namespace } from "./objects/namespace.ts";
import { withoutOwnTables } from "./own-tables.ts";
import type { Setup, TemplateSubject, Vars } from "./setup.ts";
import type { SharedRenderState } from "./shared-render-state.ts";
import { hasJinja, parseTemplate } from "./templates.ts";
import type { Trace } from "./trace.ts";

const MAX_NESTING = 50;

export class NodeContext implements JinjaEnvironment, BaseContext {
  readonly shared: SharedRenderState;
  readonly session: Setup;
  readonly stampedAt: number | undefined;
  readonly dialect: Dialect;
  readonly node: TemplateSubject;
  readonly mode: Mode;
  readonly trace: Trace;
  readonly undefinedType: typeof Undefined;
  readonly varLayers: readonly Vars[];
  readonly envOverrides: JsonObject | undefined;
  readonly forgivesMissingVars: boolean;
  /** What `statement` and `store_result` kept, by name. */
  readonly results = new Map<string, Value>();
  private readonly members = new Map<string, Value | undefined>();
  private readonly names = new Map<string, Value | undefined>();
  private readonly bound = new Map<string, PyFunction>();
  private macroDepth = 0;
  private nesting = 0;

  constructor(shared: SharedRenderState, node: TemplateSubject, mode: Mode, trace: Trace) {
    this.shared = shared;
    this.session = shared.setup;
    this.stampedAt = node.config.ignore_clock === true || mode.options.stampsAll ? mode.options.stampedAt : undefined;
    this.dialect = shared.dialect;
    this.node = node;
    this.mode = mode;
    this.trace = trace;
    this.undefinedType = mode.execute ? Undefined : ChainableUndefined;
    this.forgivesMissingVars = !mode.execute && !mode.naming;
    const overrides = mode.options.unitTest?.overrides;
    const packages = mode.naming ? [node.package_name, mode.naming.packageName] : [node.package_name];
    this.varLayers = [overrides?.vars ?? {}, this.session.cliVars, ...packages.map((name) => shared.varsOf(name))];
    this.envOverrides = overrides?.env_vars;
  }

  /** The project's macros win over dbt's own names, which `builtins` still reaches. */
  lookup(name: string): Value | undefined {
    if (!this.names.has(name)) this.names.set(name, this.resolve(name));
    return this.names.get(name);
  }

  define(name: string, value: Value): void {
    this.names.set(name, value);
  }

  /** The names that `context` lists. */
  *visibleNames(): Iterable<string> {
    const { library } = this.shared;
    yield* Object.keys({ ...BASE_MEMBERS, ...NODE_MEMBERS });
    yield* [DBT, ...this.session.packageVars.keys()];
    for (const owner of [this.node.package_name, this.session.projectName, DBT]) yield* library.namesIn(owner);
    for (const [name, value] of this.names) if (value !== undefined) yield name;
  }

  private resolve(name: string): Value | undefined {
    const { library } = this.shared;
    const defined = library.defined(name, this.node.package_name);
    const macro = defined ?? library.builtin(name);
    const mocked = this.mocked([name, `${DBT}.${name}`]);
    if (mocked !== undefined) return macro ? constant(name, mocked) : mocked;
    if (defined) return this.bind(defined);
    const member = this.member(name);
    if (member !== undefined) return member;
    if (library.isNamespace(name)) {
      return new Namespace(name, { find: (inner) => this.qualified(name, inner), names: () => library.namesIn(name) });
    }
    return macro && this.bind(macro);
  }

  private qualified(packageName: string, name: string): Value | undefined {
    const macro = this.shared.library.inPackage(packageName, name);
    const mocked = macro && this.mocked([`${packageName}.${name}`, ...(packageName === DBT ? [name] : [])]);
    return mocked === undefined ? macro && this.bind(macro) : constant(name, mocked);
  }

  /** What a unit test puts in place of the first of these names that it overrides. */
  private mocked(names: readonly string[]): Value | undefined {
    const macros = this.mode.options.unitTest?.overrides?.macros;
    const name = macros && names.find((each) => Object.hasOwn(macros, each));
    return name === undefined ? undefined : valueFrom(macros?.[name]);
  }

  /** One of dbt's own names, whatever macro hides it. */
  member(name: string): Value | undefined {
    if (!this.members.has(name)) {
      const supplied = this.mode.member(name);
      const make = own(NODE_MEMBERS, name) ?? own(BASE_MEMBERS, name);
      this.members.set(name, supplied === undefined ? make?.(this) : supplied);
    }
    return this.members.get(name);
  }

  /** Always the same function for one macro, since templates compare them. */
  bind(macro: Callable): PyFunction {
    const known = this.bound.get(idOf(macro));
    if (known) return known;
    const bound = new PyFunction(macro.name, (args, kwargs) => {
      if (this.macroDepth === 0) this.trace.called.add(idOf(macro));
      this.macroDepth++;
      try {
        return this.run(macro, args, kwargs);
      } finally {
        this.macroDepth--;
      }
    });
    bound.getAttr = (name) => (name === "get_name" ? constant(name, macro.name) : undefined);
    this.bound.set(idOf(macro), bound);
    return bound;
  }

  private run(macro: Callable, args: readonly Value[], kwargs: Kwargs): Eventually<Value> {
    const { library } = this.shared;
    if (!isBuiltin(macro)) {
      if (!this.trace.macros.has(macro)) this.trace.ask(["macro", macro.unique_id]);
      this.trace.macros.add(macro);
      return call(bindMacro(library.tree(macro), this), args, kwargs);
    }
    const chosen = macro.dispatched ? library.dispatch(macro.name, DBT, this.node.package_name) : undefined;
    if (!chosen || isBuiltin(chosen)) return macro.run(this, args, kwargs);
    return this.run(chosen, macro.positional(args, kwargs, library.tree(chosen).parameters.length), NO_KWARGS);
  }

  /** Calls a macro by its bare name, as a template would. */
  call(name: string, ...args: Value[]): Eventually<Value> {
    return call(this.lookup(name) ?? fail(`there is no macro '${name}'`), args);
  }

  /** Calls `dbt.name`, which a project's macro of that bare name does not hide. */
  callBuiltin(name: string, ...args: Value[]): Eventually<Value> {
    return call(this.qualified(DBT, name) ?? fail(`there is no macro 'dbt.${name}'`), args);
  }

  render(text: string, place: Place = this.node.whorl, lines?: number[]): Eventually<string> {
    if (!lines && !hasJinja(text)) return text;
    if (this.nesting >= MAX_NESTING) fail(`templates are rendered inside one another over ${MAX_NESTING} deep`);
    this.nesting++;
    try {
      return render(parseTemplate(text, place), this, lines);
    } finally {
      this.nesting--;
    }
  }

  renderVar(text: string): Eventually<string> {
    return this.render(text, { file: this.session.varsFile });
  }

  config(key: string): Json | undefined {
    this.trace.ask(["config", key]);
    return own(this.node.config, key);
  }

  random(): number {
    this.trace.readVolatile("the random filter");
    return Math.random();
  }

  log(level: "debug" | "info" | "print", text: string): void {
    if (level !== "debug") this.trace.repeatable = false;
    if (!this.mode.options.silent) this.session.emit({ kind: "log", level, text, nodeId: this.node.unique_id });
  }

  warn(text: string, name = "JinjaLogWarning"): void {
    this.trace.repeatable = false;
    if (this.mode.options.silent) return;
    const { file, line } = this.node.whorl;
    this.session.emit({ kind: "warning", name, text, place: { file, line } });
  }

  get warehouse(): QueryPort {
    const { warehouse } = this.mode.options;
    if (!warehouse) throw new WhorlError("DRY_QUERY", "It queries the warehouse, which cannot be done here");
    this.trace.queried = true;
    this.trace.repeatable = false;
    return warehouse;
  }

  query(sql: string): Promise<ResultSet> {
    const sent = this.mode.redirect(sql);
    return this.warehouse.query(sent).then((result) => withoutOwnTables(sent, result, this.dialect));
  }
}

function constant(name: string, value: Value): PyFunction {
  return new PyFunction(name, () => value);
}

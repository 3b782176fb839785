// The macros of a project and its packages, and dbt's rules for which one a name means.
import type { Macro } from "@whorl/core";
import { type Dialect, REFERENCE_ADAPTER } from "@whorl/dialects";
import type { MacroNode } from "@whorl/jinja";
import type { Builtin } from "./builtins/builtin.ts";
import { builtinNames, findBuiltin } from "./builtins/index.ts";
import type { Setup } from "./setup.ts";
import { parseTemplate } from "./templates.ts";

/** The namespace of the built-in macros. */
export const DBT = "dbt";

export type Callable = Macro | Builtin;

export function isBuiltin(callable: Callable): callable is Builtin {
  return "run" in callable;
}

export function idOf(callable: Callable): string {
  return isBuiltin(callable) ? `macro.${DBT}.${callable.name}` : callable.unique_id;
}

export class MacroLibrary {
  private readonly setup: Setup;
  private readonly dialect: Dialect;
  private readonly packages = new Map<string, Map<string, Macro>>();
  private readonly parsed = new Map<Macro, MacroNode>();
  private readonly dispatched = new Map<string, Callable | undefined>();
  private readonly prefixes: readonly string[];

  constructor(setup: Setup, dialect: Dialect) {
    this.setup = setup;
    this.dialect = dialect;
    this.prefixes = [...dialect.dispatchPrefixes, "default"];
    for (const name of [setup.projectName, ...setup.packageVars.keys()]) this.packages.set(name, new Map());
    for (const macro of setup.macros.values()) {
      const macros = this.packages.get(macro.package_name) ?? new Map<string, Macro>();
      this.packages.set(macro.package_name, macros.set(macro.name, macro));
    }
  }

  isNamespace(name: string): boolean {
    return name === DBT || this.packages.has(name);
  }

  namesIn(packageName: string): Iterable<string> {
    return packageName === DBT ? builtinNames(this.dialect) : (this.packages.get(packageName)?.keys() ?? []);
  }

  /** `package.name`. */
  inPackage(packageName: string, name: string): Callable | undefined {
    return packageName === DBT ? this.builtin(name) : this.packages.get(packageName)?.get(name);
  }

  /** What a bare name means to a node of the package `from`, built-in macros aside. */
  defined(name: string, from: string): Macro | undefined {
    return this.packages.get(from)?.get(name) ?? this.packages.get(this.setup.projectName)?.get(name);
  }

  /** A built-in macro that can be dispatched answers to each of this engine's prefixes too. */
  builtin(name: string): Builtin | undefined {
    const direct = findBuiltin(name, this.dialect);
    if (direct || !name.includes("__")) return direct;
    const prefix = [...this.prefixes, REFERENCE_ADAPTER].find((each) => name.startsWith(`${each}__`));
    const base = prefix && findBuiltin(name.slice(prefix.length + 2), this.dialect);
    return base ? { ...base, name, dispatched: false } : undefined;
  }

  /** The packages that `adapter.dispatch` looks in; empty where it looks up bare names. */
  searchOrder(namespace: string | null): readonly string[] {
    if (namespace === null) return [];
    return (
      this.setup.dispatch.get(namespace) ??
      (this.isNamespace(namespace) ? [...new Set([this.setup.projectName, namespace])] : [])
    );
  }

  candidates(name: string): string[] {
    return this.prefixes.map((prefix) => `${prefix}__${name}`);
  }

  dispatch(name: string, namespace: string | null, from: string): Callable | undefined {
    const key = JSON.stringify([name, namespace, from]);
    if (!this.dispatched.has(key)) this.dispatched.set(key, this.search(name, namespace, from));
    return this.dispatched.get(key);
  }

  private search(name: string, namespace: string | null, from: string): Callable | undefined {
    const order = this.searchOrder(namespace);
    const names = this.candidates(name);
    const finders: ((candidate: string) => Callable | undefined)[] =
      order.length > 0
        ? order.map((packageName) => (candidate) => this.inPackage(packageName, candidate))
        : [(candidate) => this.defined(candidate, from), (candidate) => this.builtin(candidate)];
    for (const find of finders) {
      for (const candidate of names) {
        const found = find(candidate);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** The project's or a package's macro that runs when a node of `from` calls this name. */
  override(name: string, from: string): Macro | undefined {
    const found = this.defined(name, from) ?? (this.builtin(name)?.dispatched && this.dispatch(name, DBT, from));
    return found && !isBuiltin(found) ? found : undefined;
  }

  /** The root project's wins, then the last package's. A package cannot replace a built-in one unless `packagesMayReplace`. */
  materialization(name: string, packagesMayReplace: boolean): Macro | undefined {
    const { projectName } = this.setup;
    const others = packagesMayReplace ? [...this.packages.keys()].filter((each) => each !== projectName) : [];
    for (const prefix of this.prefixes) {
      for (const packageName of [projectName, ...others.reverse()]) {
        const found = this.packages.get(packageName)?.get(`materialization_${name}_${prefix}`);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** Parsed when first needed, since most of a package's macros never run. */
  tree(macro: Macro): MacroNode {
    let tree = this.parsed.get(macro);
    if (!tree) {
      const block = parseTemplate(macro.macro_sql, macro.whorl).body.find((node) => node.kind === "macro");
      tree = { ...(block as MacroNode), name: macro.name };
      this.parsed.set(macro, tree);
    }
    return tree;
  }
}

// Renders the Jinja in YAML values: profiles, dbt_project.yml, selectors and property files.
import { type Json, type JsonObject, type Place, WhorlError } from "@whorl/core";
import {
  defineFunction,
  type Eventually,
  expectSync,
  type JinjaEnvironment,
  render,
  renderNative,
  str,
  type Template,
  toJson,
  type Value,
} from "@whorl/jinja";
import { BASE_MEMBERS, type BaseContext } from "../context/base-members.ts";
import { own, valueFrom } from "../context/data.ts";
import type { CommandRun, Vars } from "../context/setup.ts";
import { hasJinja, located, parseTemplate } from "../context/templates.ts";
import { observe, Trace } from "../context/trace.ts";

export interface YamlScope {
  /** Only profiles.yml may read secret variables. */
  readonly secrets?: boolean;
  readonly target?: JsonObject;
  readonly projectName?: string;
  /** What `var` sees beneath `--vars`: see `varsFor`. */
  readonly vars?: Vars;
  /** For the files that see vars.yml but not the `vars:` of dbt_project.yml. There the Jinja in a var is rendered. */
  readonly fileVars?: Vars;
  /** `doc(name)` or `doc(package, name)`. It throws a `WhorlError` for a block that is not there. */
  readonly doc?: (name: string, packageName: string | undefined) => string;
}

export interface YamlRenderer {
  /** With dbt's native types (`as_bool`, `as_number`, `as_native`). Text without Jinja comes back at once. */
  value(text: string, place: Place): Json;
  /** For descriptions and docs blocks. */
  text(text: string, place: Place): string;
}

function scopeMember({ target, projectName, doc }: YamlScope, name: string): Value | undefined {
  if (name === "target") return target && valueFrom(target);
  if (name === "project_name") return projectName;
  if (name !== "doc" || !doc) return undefined;
  return defineFunction("doc", ["first", "second?"], (first, second) =>
    second === undefined ? doc(str(first), undefined) : doc(str(second), str(first)),
  );
}

export function createYamlRenderer(session: CommandRun, scope: YamlScope): YamlRenderer {
  function run<T>(
    text: string,
    place: Place,
    how: (template: Template, environment: JinjaEnvironment) => Eventually<T>,
    within: readonly string[] = [],
  ): T {
    const renderVar = (value: string): string => {
      if (within.includes(value)) throw new WhorlError("BAD_JINJA", "A var cannot be made from itself", { place });
      return hasJinja(value) ? run(value, place, render, [...within, value]) : value;
    };
    const context: BaseContext = {
      session,
      trace: new Trace(),
      varLayers: scope.vars ? [session.cliVars, scope.vars] : [{ ...scope.fileVars, ...session.cliVars }],
      renderVar: scope.fileVars && renderVar,
      mayReadSecrets: scope.secrets,
      log: (level, line) => session.emit({ kind: "log", level, text: line }),
    };
    const lookup = (name: string): Value | undefined => own(BASE_MEMBERS, name)?.(context) ?? scopeMember(scope, name);
    try {
      return expectSync(how(parseTemplate(text, place), { lookup }));
    } catch (error) {
      throw located(error, place);
    } finally {
      observe(session.observed, "", context.trace.questions.values(), context.trace.volatile);
    }
  }
  return {
    value: (text, place) => (hasJinja(text) ? toJson(run(text, place, renderNative)) : text),
    text: (text, place) => (hasJinja(text) ? run(text, place, render) : text),
  };
}

// Runs templates at parse time, with `execute` false, to learn what they depend on and how they configure themselves.
import type { JsonObject, Macro } from "@whorl/core";
import { call, type Eventually, expectSync, type Value } from "@whorl/jinja";
import { defaultName, namingMacroOf, type RelationPart } from "../context/builtins/naming.ts";
import { optionalText } from "../context/data.ts";
import type { Mode } from "../context/mode.ts";
import { NodeContext } from "../context/node-context.ts";
import type { RefTarget } from "../context/node-index.ts";
import { nodeValue } from "../context/node-members.ts";
import type { Setup, TemplateSubject } from "../context/setup.ts";
import { SharedRenderState } from "../context/shared-render-state.ts";
import { hasJinja, located } from "../context/templates.ts";
import { observe, Trace } from "../context/trace.ts";
import { CacheSlot } from "./inspection-cache.ts";
import { macroDependencies, macroOutline } from "./macro-dependencies.ts";
import { renderCode } from "./node-text.ts";
import { ParseMode } from "./parse-mode.ts";

export interface Findings {
  /** In the order of the calls, with repeats. */
  readonly refs: readonly RefTarget[];
  readonly sources: readonly (readonly [source: string, table: string])[];
  /** The arguments of each `metric(…)` and `function(…)`: a name, or a package and a name. */
  readonly metrics: readonly (readonly string[])[];
  readonly functions: readonly (readonly string[])[];
  /** The arguments of each `config(…)`, with `pre_hook` and `post_hook` spelt `pre-hook` and `post-hook`. */
  readonly configs: readonly JsonObject[];
  /** The unique ids of the macros that the text itself called. Built-in ones are `macro.dbt.name`. */
  readonly macros: readonly string[];
}

/** All of it is synchronous and cached, and fails with a `WhorlError` that has a place. */
export interface Inspector {
  /** Runs `text` (a hook, say) in the node's context, or else the node's `raw_code`. */
  inspect(node: TemplateSubject, text?: string): Findings;
  /** `generate_schema_name` or one of its like, as the node's package overrides it. */
  generateName(part: RelationPart, custom: string | null, node: TemplateSubject): string | null;
  /** Fails if the node's code reads an unset `var` before it has made that many `config()` calls. */
  requireVars(node: TemplateSubject, calls: number): void;
  /** The unique ids of the macros that a macro's text names, dispatch included. Fails if it does not parse. */
  macroDependencies(macro: Macro): readonly string[];
  macroParameters(macro: Macro): readonly string[];
}

const NOTHING: Findings = { refs: [], sources: [], metrics: [], functions: [], configs: [], macros: [] };

export function createInspector(setup: Setup): Inspector {
  const shared = new SharedRenderState(setup);

  function run<T>(
    node: TemplateSubject,
    given: unknown,
    work: (context: NodeContext, mode: ParseMode) => T,
    naming?: Mode["naming"],
  ): T {
    const slot = new CacheSlot<T>(shared, node, given);
    const known = slot.get();
    if (known) {
      observe(setup.observed, node.unique_id, known.questions);
      return known.value;
    }
    const [mode, trace] = [new ParseMode(shared, node, naming), new Trace()];
    try {
      const value = work(new NodeContext(shared, node, mode, trace), mode);
      slot.keep(trace, value);
      return value;
    } catch (error) {
      throw located(error, node.whorl);
    } finally {
      observe(setup.observed, node.unique_id, trace.questions.values(), trace.volatile);
    }
  }

  return {
    inspect(node, text) {
      if (!hasJinja(text ?? node.raw_code ?? "")) return NOTHING;
      return run(node, text ?? [node.raw_code, node.test_metadata], (context, mode) => {
        expectSync(text === undefined ? renderCode(context) : context.render(text));
        const { refs, sources, metrics, functions, configs } = mode;
        return { refs, sources, metrics, functions, configs, macros: [...context.trace.called] };
      });
    },

    generateName(part, custom, node) {
      const name = namingMacroOf(part);
      const macro = shared.library.override(name, node.package_name);
      if (!macro) return defaultName(setup, part, custom, node);
      const generate = (context: NodeContext): string | null => {
        context.trace.ask(["model"]);
        const result: Eventually<Value> = call(context.bind(macro), [custom, nodeValue(node)]);
        return optionalText(expectSync(result))?.trim() ?? null;
      };
      return run(node, { name, custom }, generate, { packageName: macro.package_name });
    },

    requireVars(node, calls) {
      const render = (context: NodeContext, mode: ParseMode): null => {
        try {
          expectSync(renderCode(context));
        } catch (error) {
          if (mode.configs.length < calls) throw error;
        }
        return null;
      };
      run(node, { calls, code: node.raw_code }, render, { packageName: node.package_name });
    },

    macroDependencies: (macro) => macroDependencies(shared, macro),
    macroParameters: (macro) => macroOutline(shared, macro).parameters,
  };
}
